package io.mailweir.access.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.db.Database;
import io.mailweir.core.token.Scope;
import io.mailweir.link.oauth.OAuthSettings;
import io.mailweir.link.oauth.RefreshTokens;
import io.mailweir.outgoing.probe.ProbeLinks;
import io.mailweir.outgoing.probe.RelaySettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** The page behind a probe's link, and the relay's token. Scanners open every link in a mail, so only a POST enables. */
public final class ProbeRoutes {
    public static final String PAGE = "/enable/{token}";

    private static final String HTML = """
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>%1$s</title>
<style>body { font: 1.1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 15vh auto; padding: 0 1rem; overflow-wrap: anywhere } button { font: inherit; padding: .5rem 1rem }</style>
<h1>%1$s</h1>
%2$s
</html>
""";

    private final ProbeLinks links;
    private final Database database;
    private final @Nullable RelaySettings relay;

    public ProbeRoutes(ProbeLinks links, Database database, @Nullable RelaySettings relay) {
        this.links = links;
        this.database = database;
        this.relay = relay;
    }

    public List<Route> routes() {
        return List.of(
                Route.get(PAGE, null, call -> show(call, links.find(call.http().pathParam("token"))), Route.ANY_QUERY),
                Route.post(
                        PAGE, null, call -> show(call, links.follow(call.http().pathParam("token"))), Route.ANY_QUERY),
                Route.put("/v1/relay/token", Scope.ADMIN, this::takeToken));
    }

    private static void show(Call call, ProbeLinks.Link link) {
        String address = "<b>" + StringEscapeUtils.escapeHtml4(String.valueOf(link.address())) + "</b>";
        String page = switch (link.state()) {
            case USABLE ->
                HTML.formatted(
                        "Get our mail again?",
                        "<p>Mail to " + address
                                + " kept coming back, so we stopped sending it.</p><form method=\"post\"><button>Send me mail again</button></form>");
            case ENABLED ->
                HTML.formatted(
                        "You will get our mail again",
                        "<p>Mail to " + address + " is on. You can close this page.</p>");
            case USELESS ->
                HTML.formatted(
                        "This link does not work",
                        "<p>It is incomplete or too old. Use the link in our latest mail, or ask us for help.</p>");
        };
        call.http()
                .status(link.state() == ProbeLinks.State.USELESS ? 404 : 200)
                .header(
                        "Content-Security-Policy",
                        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
                .header("Referrer-Policy", "no-referrer")
                .contentType("text/html; charset=utf-8")
                .result(page.getBytes(UTF_8));
    }

    private void takeToken(Call call) throws IOException {
        OAuthSettings oauth = Optional.ofNullable(relay)
                .flatMap(settings -> settings.account().oauth())
                .orElseThrow(() -> new Problem(409, "the running service has no [relay.oauth]; restart it"));
        new RefreshTokens(database)
                .save(oauth, call.body("refresh_token").text("refresh_token", RefreshTokens.MAX_CHARS));
        call.answer(200, Map.of("stored", true));
    }
}
