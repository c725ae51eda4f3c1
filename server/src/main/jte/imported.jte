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
  @if(!report.flag("applied"))<p>The list is stored, and still being applied.</p>@endif
  <p><a href="disabled">Back to the list</a>@if(report.flag("dry_run")), and import the file without the tick to make it so@endif.</p>
</section>
@if(report.has("errors"))
  <section class="card">
    <h2>Rows that are left out</h2>
    <table class="small">@for(Item bad : report.list("errors"))<tr><td class="short">Row ${bad.number("row")}</td><td>${bad.text("error")}</td></tr>@endfor</table>
  </section>
@endif
`)
