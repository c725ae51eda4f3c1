package io.mailweir.link.oauth;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.Table;
import java.util.List;
import java.util.Optional;

/** Refresh tokens are kept in the store, so that whichever node has a source finds the newest. */
public record RefreshTokens(Database database) {
    public static final List<Table> TABLES = List.of(Table.impersonal("refresh_tokens", Table.Retention.KEPT));

    public static final int MAX_CHARS = 16_384;

    Optional<String> find(OAuthSettings settings) {
        return database.read(tx -> tx.first(
                "SELECT token FROM refresh_tokens WHERE account = ?", row -> row.text("token"), settings.account()));
    }

    public void save(OAuthSettings settings, String token) {
        database.write(tx -> tx.update(
                "INSERT INTO refresh_tokens (account, token) VALUES (?, ?) ON CONFLICT (account) DO UPDATE SET token = excluded.token",
                settings.account(),
                token));
    }
}
