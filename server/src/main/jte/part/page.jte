@import io.mailweir.access.console.*
@param Frame frame
@param gg.jte.Content content
!{var sections = java.util.List.of("Overview:./", "Addresses:disabled unconfirmed held bounces address address-erase disabled-import", "Mail:mail conversations senders message conversation", "Operations:queue sources calls dead-letters rederivation tokens", "Try a mail:try");}
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${frame.title()} · Mailweir</title>
  <link rel="icon" href="icon.svg">
  <link rel="stylesheet" href="console.css">
  <script src="console.js" defer></script>
</head>
<body>
<a class="skip" href="#content">Skip to the content</a>
<header><div>
  <a class="brand" href="./"><img src="icon.svg" alt="" width="24" height="24">Mailweir</a>
  @if(!frame.scopes().isEmpty())
    <nav aria-label="Sections">
      @for(String section : sections)
        !{String[] parts = section.split(":");}
        <a href="${parts[1].split(" ")[0]}" aria-current="${String.valueOf(frame.isOn(parts[1]))}">${parts[0]}</a>
      @endfor
    </nav>
    <form action="address" role="search"><input type="search" name="a" placeholder="Address or words" aria-label="An address, or words to find"></form>
  @endif
</div></header>
<main id="content">
  @if(!frame.notice().isEmpty())
    <p class="card notice" role="status">${frame.notice()}</p>
  @endif
  ${content}
</main>
@if(!frame.scopes().isEmpty())
  <footer>
    <span>Times are in UTC.</span>
    @template.part.button(frame = frame, action = "sign-out", label = "Sign out")
  </footer>
@endif
</body>
</html>
