@import io.mailweir.access.console.*
@param Frame frame
@param Item conversation
@param Item list
@template.part.page(frame = frame, content = @`
<h1><bdi>${frame.title()}</bdi></h1>
<section class="card">
  <dl>
    @template.part.field(label = "People", value = conversation.text("participants"))
    @template.part.field(label = "Mails", value = conversation.count("message_count") + ", of which " + conversation.count("unread_count") + " unread")
    @template.part.field(label = "Began", value = conversation.time("first_at"))
  </dl>
</section>
<section class="card">@template.part.mails(frame = frame, list = list)</section>
`)
