package io.mailweir.process.bounce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Answers questions about addresses, in the JSON of the API. */
public final class AddressBook {
    private static final int HISTORY_ENTRIES = 200;

    /** The scores in a history rest on this many bounces. */
    private static final int ENTRIES_FOLDED = 5_000;

    private static final int ADDRESSES_A_READ = 500;
    private static final int READS_AT_ONCE = 3;
    private static final int MAX_RAW_BYTES = 1 << 20;

    private final Database database;
    private final Bodies bodies;
    private final BounceSettings rules;
    private final Clock clock;

    public AddressBook(Database database, Bodies bodies, BounceSettings rules, Clock clock) {
        this.database = database;
        this.bodies = bodies;
        this.rules = rules;
        this.clock = clock;
    }

    /** One item for each address, in the same order. The raw texts are read as the stream is. */
    public Stream<Object> lookUp(List<Address> addresses, boolean includeRaw) {
        return addresses.stream()
                .gather(Gatherers.windowFixed(ADDRESSES_A_READ))
                .gather(Gatherers.mapConcurrent(READS_AT_ONCE, this::standings))
                .flatMap(List::stream)
                .map(standing -> includeRaw ? item(standing, true) : AddressView.of(standing, rules, clock.instant()));
    }

    private List<Standing> standings(List<Address> addresses) {
        Map<Address, Standing> known = new HashMap<>();
        database.read(tx -> AddressTable.findAll(tx, addresses))
                .forEach(standing -> known.put(standing.address(), standing));
        return addresses.stream()
                .map(address -> known.getOrDefault(address, Standing.unknown(address)))
                .toList();
    }

    /** The item with the address's latest bounces, disablings and resets, newest first. */
    public ObjectNode withHistory(Address address, boolean includeRaw) {
        return withHistory(address, includeRaw, ENTRIES_FOLDED, HISTORY_ENTRIES);
    }

    public ObjectNode withWholeHistory(Address address) {
        return withHistory(address, true, Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    private ObjectNode withHistory(Address address, boolean includeRaw, int read, int shown) {
        record Snapshot(Standing standing, List<Bounce> bounces, List<Decision> decisions) {}
        Snapshot found = database.read(tx -> new Snapshot(
                AddressTable.find(tx, address),
                BounceTable.latest(tx, address, read),
                AddressTable.latestDecisions(tx, address, read)));
        ObjectNode item = item(found.standing(), includeRaw).put("threshold", rules.threshold());
        item.putArray("history")
                .addAll(History.of(found.bounces(), found.decisions(), rules).stream()
                        .limit(shown)
                        .toList());
        return item;
    }

    public static boolean isDisabled(Transaction tx, Address address) {
        return AddressTable.reason(tx, address).isPresent();
    }

    /** Whether a mail is the last bounce of a disabled address. */
    public static boolean explainsDisabling(Transaction tx, StoredMessage message) {
        return AddressTable.isLastBounceOfDisabled(tx, message.hash());
    }

    /** Lets the revisions of all addresses, known or not, go on so much higher. */
    public static void raiseRevisions(Transaction tx, long by) {
        AddressTable.raiseRevisions(tx, by);
    }

    /** How many addresses a re-derivation has disagreed with since a time. */
    public static long countDisputed(Transaction tx, Instant since) {
        return AddressTable.countDisputed(tx, since);
    }

    private ObjectNode item(Standing standing, boolean includeRaw) {
        ObjectNode item = Json.object(AddressView.of(standing, rules, clock.instant()));
        if (includeRaw && standing.lastBounce() != null) {
            addRaw(item.withObjectProperty("last_bounce"), standing.lastBounce());
        }
        return item;
    }

    private void addRaw(ObjectNode view, Bounce bounce) {
        Long id = bounce.commandId();
        if (id != null) {
            view.put(
                            "raw",
                            database.read(tx -> Commands.find(tx, SmtpFailure.COMMAND, id))
                                    .map(report -> report.payload().text())
                                    .orElse(null))
                    .put("raw_truncated", false);
            return;
        }
        StoredMessage message = Optional.ofNullable(bounce.messageId())
                .flatMap(mail -> database.read(tx -> Messages.find(tx, mail)))
                .orElse(null);
        if (message == null || !message.isWhole()) {
            view.putNull("raw").put("raw_truncated", false);
            return;
        }
        try (InputStream raw = bodies.open(message)) {
            String text = new String(raw.readNBytes(MAX_RAW_BYTES), UTF_8);
            view.put("raw", text).put("raw_truncated", message.size() > MAX_RAW_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
