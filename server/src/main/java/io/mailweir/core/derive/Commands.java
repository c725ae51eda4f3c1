package io.mailweir.core.derive;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes that callers ask for. A command is an input: it is stored and kept, and a round applies it ahead of mail. */
public final class Commands {

    private static final Duration APPLY_WAIT = Duration.ofSeconds(10);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

    /**
     * One kind of command.
     *
     * @param payload the record that holds its arguments, which is stored as JSON
     */
    public record Type<C extends Record>(String name, Class<C> payload) {}

    /** A command as it was stored. */
    public record Stored<C>(long id, C payload, Instant receivedAt) {}

    /** What a caller can be told. */
    public enum Result {
        APPLIED,
        /** It is safe, and will be applied later. */
        STORED,
        /** Its key belongs to a different command, so it was not stored. */
        KEY_REUSED
    }

    private final Database database;
    private final Clock clock;
    private final Inbox inbox;

    public Commands(Database database, Clock clock, Inbox inbox) {
        this.database = database;
        this.clock = clock;
        this.inbox = inbox;
    }

    /**
     * Stores a command and waits a while for it to be applied.
     *
     * @param subject the id or address that it is about
     * @param key makes a repeat of the same command harmless
     */
    public <C extends Record> Result run(Type<C> type, String subject, C payload, @Nullable String key)
            throws InterruptedException {
        Instant now = clock.instant();
        String json = Json.write(payload);
        Optional<Long> id = database.writeShared(tx -> store(tx, type.name(), subject, json, key, now));
        if (id.isEmpty()) {
            return Result.KEY_REUSED;
        }
        inbox.wake();
        long deadline = System.nanoTime() + APPLY_WAIT.toNanos();
        while (System.nanoTime() < deadline) {
            long seen = inbox.processed().count();
            if (database.read(tx -> tx.exists("SELECT 1 FROM commands WHERE id = ? AND applied", id.get()))) {
                return Result.APPLIED;
            }
            inbox.processed().await(seen, LOOK_AGAIN);
        }
        return Result.STORED;
    }

    private static Optional<Long> store(
            Transaction tx, String type, String subject, String json, @Nullable String key, Instant now) {
        Optional<Long> id = tx.first("""
                INSERT INTO commands (type, subject, payload, idempotency_key, received_at) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO NOTHING RETURNING id
                """, row -> row.number("id"), type, subject, json, key, now);
        id.ifPresent(fresh -> Inbox.add(tx, new Work(type, fresh, Lane.COMMANDS, now, json.length())));
        return id.or(() -> tx.first(
                "SELECT id FROM commands WHERE idempotency_key = ? AND type = ? AND payload = ?",
                row -> row.number("id"),
                key,
                type,
                json));
    }

    public static <C extends Record> Optional<Stored<C>> find(Transaction tx, Type<C> type, long id) {
        return tx.first(
                "SELECT payload, received_at FROM commands WHERE id = ?",
                row -> new Stored<>(id, Json.read(row.text("payload"), type.payload()), row.time("received_at")),
                id);
    }

    /** The processor that applies each command of a type once. */
    public static <C extends Record> Processor processor(Type<C> type, BiConsumer<Round, Stored<C>> apply) {
        return new Processor() {
            @Override
            public String type() {
                return type.name();
            }

            @Override
            public Consumer<Round> prepare(List<Work> slice) {
                return round -> {
                    Applied applied = round.overlay(Applied.class, Applied::new);
                    for (Work work : slice) {
                        if (applied.add(round.snapshot(), work.ref())) {
                            apply.accept(
                                    round,
                                    find(round.snapshot(), type, work.ref()).orElseThrow());
                        }
                    }
                };
            }
        };
    }

    private static final class Applied implements Round.Overlay {
        private final Set<Long> ids = new LinkedHashSet<>();

        boolean add(Transaction snapshot, long id) {
            return snapshot.exists("SELECT 1 FROM commands WHERE id = ? AND NOT applied", id) && ids.add(id);
        }

        @Override
        public void write(Transaction tx) {
            tx.updateEach("UPDATE commands SET applied = TRUE WHERE id = ?", ids, id -> Transaction.values(id));
        }
    }
}
