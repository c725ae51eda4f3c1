package io.mailweir.link.oauth;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Keeps one account's access token until shortly before it ends.  */
public final class AccessTokens {
    private static final Duration MARGIN = Duration.ofMinutes(1);

    private final OAuthSettings settings;
    private final @Nullable RefreshTokens store;
    private final Clock clock;
    private String token = "";
    private Instant goodUntil = Instant.MIN;

    /** Client credentials need no store. */
    public AccessTokens(OAuthSettings settings, @Nullable RefreshTokens store, Clock clock) {
        this.settings = settings;
        this.store = store;
        this.clock = clock;
    }

    public synchronized boolean hasOne() {
        return clock.instant().isBefore(goodUntil);
    }

    public synchronized void forget() {
        goodUntil = Instant.MIN;
    }

    public synchronized String get() {
        if (!hasOne()) {
            JsonNode answer = settings.flow() == OAuthSettings.Flow.CLIENT_CREDENTIALS
                    ? new TokenEndpoint(settings)
                            .grant(Map.of("grant_type", "client_credentials", "scope", settings.scope()))
                    : refresh(requireNonNull(store));
            token = TokenEndpoint.field(answer, "access_token");
            goodUntil = clock.instant()
                    .plusSeconds(answer.path("expires_in").asInt(0))
                    .minus(MARGIN);
        }
        return token;
    }

    /** Microsoft replaces the refresh token with each use, so the new one is stored before anything else can fail. */
    private JsonNode refresh(RefreshTokens tokens) {
        String refreshToken = tokens.find(settings)
                .or(() -> Optional.ofNullable(settings.refreshToken()))
                .orElseThrow(
                        () -> new TokenEndpoint.Refused("", "it has no token yet; run " + settings.loginCommand()));
        JsonNode answer =
                new TokenEndpoint(settings).grant(Map.of("grant_type", "refresh_token", "refresh_token", refreshToken));
        if (answer.path("refresh_token").isString()) {
            tokens.save(settings, answer.path("refresh_token").asString());
        }
        return answer;
    }
}
