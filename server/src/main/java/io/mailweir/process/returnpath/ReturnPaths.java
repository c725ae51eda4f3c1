package io.mailweir.process.returnpath;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Row;
import io.mailweir.core.db.Table;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.threads.Pace;
import io.mailweir.process.Address;
import io.mailweir.process.rate.RateChange;
import io.mailweir.process.rate.RateChanges;
import io.mailweir.process.rate.Witness;
import io.mailweir.process.report.Labels;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Gatherers;

/** Issues the tags of outgoing mail, and keeps what each stands for. */
public final class ReturnPaths {
    public static final List<Table> TABLES = List.of(
            new Table(
                    "return_paths",
                    Table.Export.INCLUDED,
                    Table.Retention.LIMITED,
                    new Table.GoesWithAddress("recipient"),
                    Table.quotesInJson("context", "serial"),
                    Table.quotesInText("campaign", "serial")),
            Table.impersonal("signing_keys", Table.Retention.KEPT));

    /** What is asked for one mail. */
    public record Request(Address recipient, Labels labels, boolean essential) {}

    /** What one mail is sent with. The Message-ID has its brackets. */
    public record Issued(String recipient, String returnPath, String replyTo, String messageId, Instant expiresAt) {}

    /** What a probe is sent with. */
    public record ForProbe(String returnPath, String messageId, String linkToken) {}

    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record Numbered(byte[] serial, Request request) {}

    /** Mail is judged as of its receipt, and may be fetched or processed well after that. */
    private static final Duration KEPT_AFTER_EXPIRY = Duration.ofDays(30);

    private static final int ROWS_A_COMMIT = 1_000;
    private static final int ROWS_A_SCAN = 50_000;

    private final ReturnPathSettings settings;
    private final Database database;
    private final Clock clock;

    public ReturnPaths(ReturnPathSettings settings, Database database, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.clock = clock;
    }

    /** Makes the first key ahead of its need, so that every backup has it. */
    public ReturnPaths withKey() {
        key();
        return this;
    }

    /**
     * Returns once they are on disk, in the order of the requests.
     *
     * @param willBeSent tells which of them count as mail sent
     */
    public List<Issued> issue(List<Request> requests, Predicate<Request> willBeSent) {
        var signer = new Tag.Signer(key());
        var pace = new Pace();
        return store(requests, willBeSent).stream()
                .map(each -> {
                    pace.step();
                    return sign(each, signer);
                })
                .toList();
    }

    /** The same within the caller's transaction, for mail that is counted when it leaves. */
    public List<Issued> issue(Transaction tx, List<Request> requests) {
        var signer = new Tag.Signer(key(tx));
        Instant now = clock.instant();
        List<Numbered> numbered = number(requests, now);
        insert(tx, numbered, now);
        return numbered.stream().map(each -> sign(each, signer)).toList();
    }

    private Issued sign(Numbered each, Tag.Signer signer) {
        Tag returnPath =
                signer.sign(each.request().essential() ? Tag.Use.ESSENTIAL : Tag.Use.RETURN_PATH, each.serial());
        return new Issued(
                each.request().recipient().text(),
                returnPath.on(settings.address()),
                signer.sign(Tag.Use.REPLY, each.serial()).on(settings.replyAddress()),
                messageId(each.serial(), signer),
                returnPath.expiry());
    }

    public ForProbe issueForProbe(Address recipient) {
        var signer = new Tag.Signer(key());
        byte[] serial = store(List.of(new Request(recipient, new Labels(true, null, null, null), false)), _ -> true)
                .getFirst()
                .serial();
        return new ForProbe(
                signer.sign(Tag.Use.PROBE, serial).on(settings.address()),
                messageId(serial, signer),
                signer.sign(Tag.Use.LINK, serial).toString());
    }

    private String messageId(byte[] serial, Tag.Signer signer) {
        return "<" + signer.sign(Tag.Use.MESSAGE_ID, serial) + "@"
                + settings.address().domain() + ">";
    }

    private byte[] key() {
        return database.read(SigningKeys::newest).orElseGet(() -> database.write(this::key));
    }

    private byte[] key(Transaction tx) {
        return SigningKeys.newest(tx).orElseGet(() -> {
            SigningKeys.rotate(tx, false, clock.instant());
            return SigningKeys.newest(tx).orElseThrow();
        });
    }

    private List<Numbered> store(List<Request> requests, Predicate<Request> willBeSent) {
        Instant now = clock.instant();
        List<Numbered> all = number(requests, now);
        all.stream().gather(Gatherers.windowFixed(ROWS_A_COMMIT)).forEach(some -> {
            List<RateChange> sent = some.stream()
                    .map(Numbered::request)
                    .filter(willBeSent)
                    .map(request -> RateChange.sent(Witness.US, request.recipient(), request.labels(), now))
                    .toList();
            database.writeShared(tx -> {
                RateChanges.add(tx, sent);
                return insert(tx, some, now);
            });
        });
        return all;
    }

    private List<Numbered> number(List<Request> requests, Instant now) {
        return requests.stream()
                .map(request -> new Numbered(Tag.newSerial(now.plus(settings.lifetime())), request))
                .toList();
    }

    private static int insert(Transaction tx, List<Numbered> all, Instant now) {
        tx.updateEach(
                "INSERT INTO return_paths (serial, recipient, context, stream, campaign, probe, issued_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
                all,
                each -> {
                    Labels labels = each.request().labels();
                    return Transaction.values(
                            each.serial(),
                            each.request().recipient().text(),
                            labels.context(),
                            labels.stream(),
                            labels.campaign(),
                            labels.probe(),
                            now);
                });
        return all.size();
    }

    static Map<ByteBuffer, Outgoing> findAll(ReadTransaction tx, List<byte[]> serials) {
        return tx.mapIn(
                "SELECT * FROM return_paths WHERE serial IN (?)",
                row -> Map.entry(ByteBuffer.wrap(row.bytes("serial")), outgoing(row)),
                serials);
    }

    private static Outgoing outgoing(Row row) throws SQLException {
        return new Outgoing(
                new Address(row.text("recipient")),
                new Labels(
                        row.flag("probe"),
                        row.textOrNull("context"),
                        row.textOrNull("stream"),
                        row.textOrNull("campaign")),
                row.time("issued_at"));
    }

    /** By their serials in hex. An index by recipient would slow every mailing, so this reads the table in pages. */
    public static SortedMap<String, Outgoing> issuedFor(Database database, Address recipient) {
        SortedMap<String, Outgoing> found = new TreeMap<>();
        for (Optional<byte[]> next = Optional.of(new byte[0]); next.isPresent(); ) {
            byte[] from = next.get();
            next = database.read(tx -> {
                Optional<byte[]> end = tx.first(
                        "SELECT serial FROM return_paths WHERE serial >= ? ORDER BY serial LIMIT 1 OFFSET ?",
                        row -> row.bytes("serial"),
                        from,
                        ROWS_A_SCAN);
                tx.list(
                                "SELECT * FROM return_paths WHERE serial >= ? AND serial < ? AND recipient = ?",
                                row -> Map.entry(HexFormat.of().formatHex(row.bytes("serial")), outgoing(row)),
                                from,
                                end.orElse(new byte[] {-1}),
                                recipient.text())
                        .forEach(each -> found.put(each.getKey(), each.getValue()));
                return end;
            });
        }
        return found;
    }

    public static void remove(Database database, Collection<String> serials) {
        serials.stream()
                .gather(Gatherers.windowFixed(ROWS_A_COMMIT))
                .forEach(some -> database.write(tx -> {
                    tx.updateIn(
                            "DELETE FROM return_paths WHERE serial IN (?)",
                            some.stream().map(HexFormat.of()::parseHex).toList());
                    return true;
                }));
    }

    /** Facts of stored mail rest on these, so they stay. */
    static void markUsed(Transaction tx, List<byte[]> serials) {
        tx.updateIn("UPDATE return_paths SET used = TRUE WHERE NOT used AND serial IN (?)", serials);
    }

    /** Removes some that have long expired and that no mail has come back to, and returns whether there were any. */
    public static boolean removeExpired(Database database, Instant now) {
        String expired =
                "SELECT serial FROM return_paths WHERE NOT used AND serial < ? ORDER BY serial LIMIT " + ROWS_A_COMMIT;
        byte[] end = Tag.startOfSerials(now.minus(KEPT_AFTER_EXPIRY));
        List<byte[]> serials = database.read(tx -> tx.list(expired, row -> row.bytes("serial"), end));
        return !serials.isEmpty()
                && database.write(tx -> {
                    tx.updateIn("DELETE FROM return_paths WHERE NOT used AND serial IN (?)", serials);
                    return true;
                });
    }
}
