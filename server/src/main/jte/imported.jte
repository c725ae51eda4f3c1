@import io.mailweir.access.console.*
@param Frame frame
@param Item report
@template.part.page(frame = frame, content = @`
<h1>${report.flag("dry_run") ? "What the import would do" : "Imported"}</h1>
<section class="card">
  <dl>
    @template.part.field(label = "Rows", value = report.count("rows"))
    @template.part.field(label = report.flag("dry_run") ? "Would be disabled" : "Disabled", value = report.count("disabled"))
    @template.part.field(label = "Of those, complaints", value = report.count("complaints"))
    @template.part.field(label = "Unchanged", value = report.count("unchanged"))
    @template.part.field(label = "Bad rows", value = report.count("failed"))
  </dl>
  @for(Item row : report.list("skipped"))<p>Row ${row.number("row")} is a ${row.text("is")}: ${row.text("text")}</p>@endfor
  @if(report.number("undated") > 0)<p>Rows whose date is unclear, and which count from now: ${report.count("undated")}.</p>@endif
  @if(!report.flag("applied"))<p>The list is stored, and still being applied.</p>@endif
  <p><a href="disabled">Back to the list</a>@if(report.flag("dry_run")), and import the file without the tick to make it so@endif.</p>
</section>
@if(report.has("values"))
  <section class="card">
    <h2>Reasons in the file</h2>
    <table class="small">
      <thead><tr><th>Value</th><th>Rows</th><th>Becomes</th></tr></thead>
      @for(Item value : report.list("values"))<tr><td>${value.text("value")}</td><td class="short">${value.count("rows")}</td><td class="short">${value.words("becomes")}</td></tr>@endfor
    </table>
  </section>
@endif
@if(report.has("errors"))
  <section class="card">
    <h2>Rows that are left out</h2>
    <table class="small">@for(Item bad : report.list("errors"))<tr><td class="short">Row ${bad.number("row")}</td><td>${bad.text("error")}</td></tr>@endfor</table>
  </section>
@endif
`)
