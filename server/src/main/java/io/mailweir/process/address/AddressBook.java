package io.mailweir.process.address;

import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.db.Transaction;
import io.mailweir.process.Address;
import io.mailweir.process.address.Standing.Restriction;
import io.mailweir.process.bounce.Bounce;
import io.mailweir.process.bounce.BounceTable;
import io.mailweir.process.provider.ProviderEvent;
import io.mailweir.process.provider.ProviderEventTable;
import io.mailweir.process.report.Report;
import io.mailweir.process.stream.Purpose;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Answers questions about addresses, in the JSON of the API. */
public final class AddressBook {
    private static final int HISTORY_ENTRIES = 200;

    /** The scores in a history rest on this many bounces. */
    private static final int ENTRIES_FOLDED = 5_000;

    /** Each of these groups fills at most a quarter of a history, so that neither hides the bounces or the other. */
    private static final List<Set<ProviderEvent.Type>> OTHER_EVENTS = List.of(
            Set.of(ProviderEvent.Type.SENT, ProviderEvent.Type.DELIVERED),
            Set.of(
                    ProviderEvent.Type.SUPPRESSED,
                    ProviderEvent.Type.NOT_SENT,
                    ProviderEvent.Type.SKIPPED,
                    ProviderEvent.Type.GIVEN_UP,
                    ProviderEvent.Type.UNSUBSCRIBED,
                    ProviderEvent.Type.RESUBSCRIBED));

    private static final int ADDRESSES_A_READ = 500;
    private static final int READS_AT_ONCE = 3;

    private final Database database;
    private final Function<Report, ObjectNode> rawTexts;
    private final Supplier<BounceSettings> settings;
    private final Clock clock;

    /** @param rawTexts gives the fields that show a report as it came */
    public AddressBook(
            Database database, Function<Report, ObjectNode> rawTexts, Supplier<BounceSettings> settings, Clock clock) {
        this.database = database;
        this.rawTexts = rawTexts;
        this.settings = settings;
        this.clock = clock;
    }

    /** One item for each address, in the same order. The raw texts are read as the stream is. */
    public Stream<Object> lookUp(List<Address> addresses, Purpose purpose, boolean includeRaw) {
        BounceSettings rules = settings.get();
        return addresses.stream()
                .gather(Gatherers.windowFixed(ADDRESSES_A_READ))
                .gather(Gatherers.mapConcurrent(READS_AT_ONCE, some -> database.read(tx -> standings(tx, some))))
                .flatMap(List::stream)
                .map(standing -> includeRaw
                        ? item(standing, purpose, rules, true)
                        : AddressView.of(standing, purpose, rules, clock.instant()));
    }

    /** One for each address, in the same order, whether it is known or not. */
    private static List<Standing> standings(ReadTransaction tx, List<Address> addresses) {
        Map<Address, Standing> known = new HashMap<>();
        AddressTable.findAll(tx, addresses).forEach(standing -> known.put(standing.address(), standing));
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
        record Snapshot(
                Standing standing, List<Bounce> bounces, List<Decision> decisions, List<ProviderEvent.Stored> events) {}
        Snapshot found = database.read(tx -> new Snapshot(
                AddressTable.find(tx, address),
                BounceTable.latest(tx, address, read),
                AddressTable.latestDecisions(tx, address, read),
                OTHER_EVENTS.stream()
                        .flatMap(types -> ProviderEventTable.latest(tx, address, types, shown / 4).stream())
                        .toList()));
        BounceSettings rules = settings.get();
        ObjectNode item =
                item(found.standing(), Purpose.ORDINARY, rules, includeRaw).put("threshold", rules.threshold());
        item.putArray("history")
                .addAll(History.of(found.bounces(), found.decisions(), found.events(), rules).stream()
                        .limit(shown)
                        .toList());
        return item;
    }

    public static boolean isDisabled(ReadTransaction tx, Address address) {
        return AddressTable.reason(tx, address).isPresent();
    }

    /** Why an address is to get no such mail: the reason for which it is disabled, or "unsubscribed". Empty where it may. */
    public static Optional<String> whyNot(ReadTransaction tx, Address address, Purpose purpose) {
        return AddressTable.restriction(tx, address).whyNot(purpose);
    }

    /** For each address in turn, why it is to get no mail of the purpose that stands beside it. */
    public static List<Optional<String>> whyNot(ReadTransaction tx, List<Map.Entry<Address, Purpose>> mails) {
        Map<Address, Restriction> known = AddressTable.restrictions(
                tx, mails.stream().map(Map.Entry::getKey).toList());
        return mails.stream()
                .map(mail -> known.getOrDefault(mail.getKey(), Restriction.NONE).whyNot(mail.getValue()))
                .toList();
    }

    public static Set<String> unsubscribed(ReadTransaction tx, Address address) {
        return AddressTable.restriction(tx, address).unsubscribed();
    }

    public static Set<Address> erasedAmong(ReadTransaction tx, List<Address> addresses) {
        return Suppressions.among(tx, addresses).stream().map(Standing::address).collect(Collectors.toSet());
    }

    /** Empty while the address is enabled. */
    public static Optional<Disabling> disabling(ReadTransaction tx, Address address) {
        return Optional.ofNullable(AddressTable.find(tx, address).disabling());
    }

    /** Whether the mail with this hash is the last bounce of a disabled address. */
    public static boolean explainsDisabling(ReadTransaction tx, String hash) {
        return AddressTable.isLastBounceOfDisabled(tx, hash);
    }

    /** Lets the revisions of all addresses, known or not, go on so much higher. */
    public static void raiseRevisions(Transaction tx, long by) {
        AddressTable.raiseRevisions(tx, by);
    }

    /** How many addresses a re-derivation has disagreed with since a time. */
    public static long countDisputed(ReadTransaction tx, Instant since) {
        return AddressTable.countDisputed(tx, since);
    }

    private ObjectNode item(Standing standing, Purpose purpose, BounceSettings rules, boolean includeRaw) {
        ObjectNode item = Json.object(AddressView.of(standing, purpose, rules, clock.instant()));
        if (includeRaw && standing.lastBounce() != null) {
            item.withObjectProperty("last_bounce")
                    .setAll(rawTexts.apply(standing.lastBounce().report()));
        }
        return item;
    }
}
