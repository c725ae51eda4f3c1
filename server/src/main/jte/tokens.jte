@import io.mailweir.access.console.*
@param Frame frame
@param Item list
@param String secret
@param Item mailboxes
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "operations")
@if(!secret.isEmpty())<p class="card notice" role="status">Keep this token now, since it cannot be shown again: <code>${secret}</code></p>@endif
<form class="card row" method="post" action="tokens">
  @template.part.guard(frame = frame)
  <input class="wide" name="name" maxlength="100" required aria-label="Name" placeholder="Whom or what it is for">
  <select name="scope" aria-label="Scope">
    <option value="read">read: look at everything</option>
    <option value="send">send: for an application that sends; reads no mail</option>
    <option value="write">write: both, and change or delete mail</option>
    <option value="ingest">ingest: only hand in mail</option>
    <option value="admin">admin: everything</option>
  </select>
  <select name="mailbox" aria-label="Where">
    <option value="">everywhere</option>
    @for(Item mailbox : mailboxes.items())<option value="${mailbox.text("name")}">only by IMAP, in ${mailbox.text("name")}</option>@endfor
  </select>
  <button class="main">Make a token</button>
</form>
<section class="card">
  <table>
    @for(Item token : list.items())
      <tr>
        <td>${token.text("name")}<small>made ${token.time("created_at")}</small></td>
        <td><span class="badge">${token.text("scopes")}</span> @if(token.has("mailboxes"))<span class="dim">by IMAP, in ${token.text("mailboxes")}</span>@endif</td>
        <td class="short">
          @if(token.has("revoked_at"))<span class="dim">revoked ${token.time("revoked_at")}</span>
          @else@template.part.button(frame = frame, action = Links.to("token-revoke", "id", token.text("id")), label = "Revoke", style = "danger", question = "Revoke this token? Whatever uses it stops working.")
          @endif
        </td>
      </tr>
    @endfor
  </table>
  @if(list.items().isEmpty())<p class="empty">There is only the admin token. Make one for each application and colleague.</p>@endif
  @template.part.pager(frame = frame, list = list)
</section>
`)
