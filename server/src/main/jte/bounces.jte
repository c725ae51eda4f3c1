@import io.mailweir.access.console.*
@param Frame frame
@param Item list
@param Boolean held
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "addresses")
<section class="card">
  @if(list.items().isEmpty())
    <p class="empty">${held ? "Nothing is held. A bounce that might be forged waits here until you release it." : "There are no such bounces. The overview's charts lead to those that there are."}</p>
  @else
    <table>
      <thead><tr><th>Address</th><th>Reason</th><th>Received</th><th>Mail</th></tr></thead>
      @for(Item bounce : list.items())
        <tr>
          <td><a href="${Links.address(bounce.text("address"))}">${bounce.text("address")}</a><small>${held ? "Held, since " + bounce.text("held_reason") : bounce.text("diagnostic")}</small></td>
          <td class="short"><span class="badge dot ${Fault.of(bounce.text("blame")).id()}">${bounce.words(bounce.is("kind", "bounce") ? "reason" : "kind")}</span></td>
          <td class="short dim">${bounce.time("received_at")}</td>
          <td class="short">
            @if(bounce.has("message"))<a href="${Links.mail(bounce.text("message"))}">Open</a>@endif
            @if(held && frame.writes())
              @template.part.button(frame = frame, action = Links.to("address-release", "a", bounce.text("address"), "message", bounce.text("message")), label = "Release")
            @endif
          </td>
        </tr>
      @endfor
    </table>
    @template.part.pager(frame = frame, list = list)
  @endif
</section>
`)
