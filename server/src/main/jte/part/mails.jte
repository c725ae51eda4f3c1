@import io.mailweir.access.console.*
@param Frame frame
@param Item list
<table>
  <thead><tr><th>Subject and sender</th><th>Kind</th><th>Audience</th><th>Mailbox</th><th>Received</th></tr></thead>
  @for(Item mail : list.items())
    <tr>
      <td>
        <a class="${mail.flag("seen") ? null : "unread"}" href="${Links.mail(mail.text("id"))}"><bdi>${mail.text("subject", mail.has("kind") ? "(no subject)" : "(not read yet)")}</bdi></a>
        <small>${mail.text("from")}</small>
      </td>
      <td class="short">@if(mail.has("kind"))<span class="badge dot ${mail.text("kind")}">${mail.words("kind")}</span>@endif @if(mail.flag("banned"))<span class="badge bad">banned</span>@endif</td>
      <td class="short dim">${mail.words("audience")}</td>
      <td class="short dim">${mail.text("mailbox")}</td>
      <td class="short dim">${mail.time("received_at")}</td>
    </tr>
  @endfor
</table>
@template.part.pager(frame = frame, list = list)
