package io.mailweir.access.console;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.mailweir.core.BadInput;
import io.mailweir.core.token.Scope;
import io.mailweir.core.token.Sessions;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Begins and ends sessions, by a token or a one-time link. */
final class SignIn {
    private static final int MAX_FORM_BYTES = 16 << 10;

    private final Sessions sessions;
    private final Throttle throttle;

    SignIn(Sessions sessions, Clock clock) {
        this.sessions = sessions;
        this.throttle = new Throttle(clock);
    }

    void show(Visit visit) {
        if (visit.field("link").isEmpty()) {
            form(visit, 200, "");
        } else {
            sessions.follow(visit.field("link"))
                    .ifPresentOrElse(
                            secret -> enter(visit, secret),
                            () -> form(visit, 401, "That link was used already, or is more than an hour old."));
        }
    }

    void submit(Visit visit) {
        Context http = visit.http();
        long length = http.req().getContentLengthLong();
        if ("cross-site".equals(http.header("Sec-Fetch-Site")) || http.isMultipart() || length > MAX_FORM_BYTES) {
            throw new BadInput("Sign in with this site's own form.");
        }
        Duration wait = throttle.attempt(client(http));
        if (wait.isPositive()) {
            http.header("Retry-After", String.valueOf(wait.toSeconds() + 1));
            form(visit, 429, "Too many tries have failed. Wait " + (wait.toSeconds() + 1) + " seconds.");
            return;
        }
        String token = visit.field("token").strip();
        List<Scope> scopes = sessions.tokens().scopesOf(token);
        if (scopes.stream().anyMatch(scope -> scope.includes(Scope.READ))) {
            throttle.succeeded(client(http));
            enter(visit, sessions.begin(token).orElseThrow());
        } else {
            form(
                    visit,
                    401,
                    scopes.isEmpty()
                            ? "That token is unknown, was revoked, or is only for IMAP."
                            : "That token reads no mail. Use one that can read.");
        }
    }

    void leave(Visit visit) {
        sessions.end(visit.secret());
        Cookies.write(visit.http(), Cookies.SESSION, "", Duration.ZERO);
        visit.goTo("sign-in");
    }

    /** A proxy on this machine names its own client last. Anyone else's word for it is not taken. */
    private static String client(Context http) {
        String forwarded = http.header("X-Forwarded-For");
        String peer = http.req().getRemoteAddr();
        boolean proxied = forwarded != null && InetAddress.ofLiteral(peer).isLoopbackAddress();
        return proxied
                ? StringUtils.right(
                        requireNonNull(forwarded)
                                .substring(forwarded.lastIndexOf(',') + 1)
                                .strip(),
                        64)
                : peer;
    }

    private static void enter(Visit visit, String secret) {
        Cookies.write(visit.http(), Cookies.SESSION, secret, Sessions.LENGTH);
        visit.goTo(Links.ours(visit.field("next")));
    }

    private static void form(Visit visit, int status, String error) {
        visit.http().status(status);
        visit.show("signIn", "Sign in", Map.of("error", error, "next", Links.ours(visit.field("next"))));
    }
}
