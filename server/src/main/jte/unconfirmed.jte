@import io.mailweir.access.console.*
@param Frame frame
@param Item list
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "addresses")
<section class="card">
  @if(list.items().isEmpty())
    <p class="empty">No address is unconfirmed. One shows here when its bounces would disable it, but a stranger could have made them.</p>
  @else
    <p>Their bounces would disable these addresses, but a stranger could have made them. They still get mail.</p>
    <form class="stack" method="post" action="unconfirmed-settle">
      @template.part.guard(frame = frame)
      <table>
        <thead><tr><th>Address</th><th>Last bounce</th></tr></thead>
        @for(Item address : list.items())
          <tr>
            <td>
              @if(frame.writes())<input type="checkbox" name="a" value="${address.text("address")}" checked aria-label="Choose ${address.text("address")}">@endif
              <a href="${Links.address(address.text("address"))}">${address.text("address")}</a>
              <small>${address.words("last_bounce/reason")}</small>
            </td>
            <td class="short dim">${address.time("last_bounce/received_at")}</td>
          </tr>
        @endfor
      </table>
      @if(frame.writes())
        <div class="row">
          <button name="verdict" value="confirm">Real: disable the chosen</button>
          <button name="verdict" value="discard">Forged: reset the chosen</button>
        </div>
      @endif
    </form>
    @template.part.pager(frame = frame, list = list)
  @endif
</section>
`)
