package io.mailweir.access.token;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A token without its secret. */
public record Token(
        String id,
        String name,
        List<Scope> scopes,
        Instant createdAt,
        @Nullable Instant revokedAt) {}
