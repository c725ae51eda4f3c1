@import io.mailweir.access.console.*
@param Item mailboxes
@param String chosen = ""
@template.part.choice(name = "mailbox", any = "Any mailbox", values = mailboxes.items().stream().map(each -> each.text("name")).toList(), chosen = chosen)
