@import io.mailweir.access.console.*
@param Frame frame
@param String error
@param String next
@template.part.page(frame = frame, content = @`
<form class="card narrow stack" method="post" action="sign-in">
  <h1>Sign in</h1>
  @if(!error.isEmpty())<p class="danger" role="alert">${error}</p>@endif
  <input type="hidden" name="next" value="${next}">
  <label>Token <input type="password" name="token" autocomplete="current-password" required autofocus></label>
  <button class="main">Sign in</button>
  <p class="dim">On the server, <code>mailweir console</code> prints a link that signs you in, and <code>mailweir token create NAME</code> makes a token for a colleague.</p>
</form>
`)
