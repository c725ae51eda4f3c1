@import io.mailweir.access.console.*
@import io.mailweir.api.*
@import java.util.stream.Stream
@param Frame frame
@param Item list
@param Item mailboxes
@param Item filters
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "mail")
<form class="card" action="mail" role="search">
  <div class="row">
    <input class="wide" type="search" name="q" value="${filters.text("q")}" maxlength="1000" aria-label="Search" placeholder="Search">
    @template.part.mailboxes(mailboxes = mailboxes, chosen = filters.text("mailbox"))
    @template.part.choice(name = "kind", any = "Any kind", values = Stream.of(Kind.values()).map(Kind::id).toList(), chosen = filters.text("kind"))
    @template.part.choice(name = "audience", any = "Any audience", values = Stream.of(Audience.values()).map(Audience::id).toList(), chosen = filters.text("audience"))
    @if(filters.has("sender"))<label><input type="checkbox" name="sender" value="${filters.text("sender")}" checked> From ${filters.text("sender")}</label>@endif
    <button class="main">Search</button>
  </div>
  <p><small>Also from:ann, to:support, subject:invoice, kind:bounce, after:2026-01-05, before:2026-02-01 and "a phrase".</small></p>
</form>
<section class="card">
  @if(!list.items().isEmpty())
    @template.part.mails(frame = frame, list = list)
  @elseif(frame.here().contains("="))
    <p class="empty">No mail fits. Try fewer words, or <a href="mail">see all mail</a>. The search finds whole words.</p>
  @else
    <p class="empty">No mail has come yet. Point your mail server at Mailweir, or bring in old mail with <code>mailweir import</code>.</p>
  @endif
</section>
`)
