@import io.mailweir.access.console.*
@param Frame frame
@param String section
!{var tabs = switch (section) {
  case "addresses" -> java.util.List.of("disabled:Disabled", "unconfirmed:Unconfirmed", "bounces:Bounces", "held:Held");
  case "mail" -> java.util.List.of("mail:All mail", "conversations:Conversations", "senders:Marked senders");
  default -> java.util.List.of("queue:Queue", "sources:Sources", "calls:Calls", "dead-letters:Dead letters", "rederivation:Re-derivation", "tokens:Tokens");
};}
<h1>${frame.title()}</h1>
<nav aria-label="Pages">
  @for(String tab : tabs)
    !{String[] parts = tab.split(":");}
    @if(frame.administers() || !parts[0].equals("tokens"))
      <a href="${parts[0]}" aria-current="${String.valueOf(frame.isOn(parts[0]))}">${parts[1]}</a>
    @endif
  @endfor
</nav>
