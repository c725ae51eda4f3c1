@import io.mailweir.access.console.*
@param Frame frame
@param Item list
@param Item breaker
@param Item waiting
@template.part.page(frame = frame, content = @`
@template.part.tabs(frame = frame, section = "addresses")
@if(breaker.flag("tripped") || breaker.number("waiting") > 0)
  <section class="card notice warn">
    <h2>The breaker has tripped</h2>
    <p>Too many addresses bounced at once, so ${breaker.count("waiting")} wait and are still enabled. Check whether they are really dead.</p>
    <ul>@for(Item address : waiting.items())<li><a href="${Links.address(address.text("address"))}">${address.text("address")}</a>: ${address.words("last_bounce/reason")}</li>@endfor</ul>
    @if(frame.administers())
      <div class="row">
        @template.part.button(frame = frame, action = "breaker-confirm", label = "Disable them")
        @template.part.button(frame = frame, action = "breaker-discard", label = "Reset them")
      </div>
    @endif
  </section>
@endif
<div class="with-side">
  <section class="card">
    @if(list.items().isEmpty())
      <p class="empty">No address is disabled. If another tool has a list of them, import it.</p>
    @else
      <table>
        <thead><tr><th>Address</th><th>Reason</th><th>Since</th></tr></thead>
        @for(Item address : list.items())
          <tr>
            <td><a href="${Links.address(address.text("address"))}">${address.text("address")}</a><small>${address.text("disabled_note", address.words("last_bounce/reason"))}</small></td>
            <td class="short"><span class="badge">${address.text("disabled_reason")}</span></td>
            <td class="short dim">${address.time("disabled_at")}</td>
          </tr>
        @endfor
      </table>
      @template.part.pager(frame = frame, list = list)
    @endif
  </section>
  <div>
    <section class="card"><h2>Export</h2><a class="button" href="disabled-export">Download as CSV</a></section>
    @if(frame.administers())
      <form class="card stack" method="post" action="disabled-import" enctype="multipart/form-data">
        <h2>Import</h2>
        @template.part.guard(frame = frame)
        <label>A CSV file <input type="file" name="file" required></label>
        <label>The addresses' column, if there is doubt <input name="column"></label>
        <label>Its rows are <select name="as"><option value="">what their reasons say</option><option value="bounce">all bounces</option><option value="complaint">all complaints</option></select></label>
        <label><input type="checkbox" name="dry_run" value="true" checked> Only show what would happen</label>
        <button>Import</button>
      </form>
    @endif
  </div>
</div>
`)
