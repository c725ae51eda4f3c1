@import io.mailweir.access.console.*
@param Bar bar
<a class="bar" href="${bar.link()}">
  <span>${bar.label()}</span>
  <svg viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">
    @for(Bar.Part part : bar.parts())
      <rect class="${part.tone()}" x="${part.start()}" width="${part.length()}" height="1"><title>${part.label()}: ${part.count()}</title></rect>
    @endfor
  </svg>
  <span>${Item.grouped(bar.total())}</span>
</a>
