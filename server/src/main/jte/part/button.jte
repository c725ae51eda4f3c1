@import io.mailweir.access.console.*
@param Frame frame
@param String action
@param String label
@param String style = null
@param String question = null
@param String back = null
<form method="post" action="${action}" data-confirm="${question}">
  @template.part.guard(frame = frame, back = back)
  <button class="${style}">${label}</button>
</form>
