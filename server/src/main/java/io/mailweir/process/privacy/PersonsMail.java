package io.mailweir.process.privacy;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.FullText;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.search.Search;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.Address;
import io.mailweir.process.participant.Correspondences;
import io.mailweir.process.participant.Participant;
import io.mailweir.process.participant.Participants;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * The mail that has a person in its header or envelope, reports on them, or answers a mail to them.
 *
 * @param wasDeliveredTo whether any of it came to us for that address
 */
record PersonsMail(SortedSet<Long> ids, boolean wasDeliveredTo) {
    private static final int PAGE = 200;

    /** Mail goes from the inbox to the index's list and on into the index. Looking in that order misses none. */
    static PersonsMail find(Database database, Correspondences mails, Address person) {
        SortedSet<Long> unindexed = new TreeSet<>(database.read(Correspondences::unprocessed));
        addAll(database, unindexed, (tx, before) -> SearchIndex.unindexed(tx, before, PAGE));
        Map<Participant.Role, Set<Long>> byRole = new EnumMap<>(Participant.Role.class);
        for (Participant.Role role : Participant.Role.values()) {
            addAll(
                    database,
                    byRole.computeIfAbsent(role, _ -> new HashSet<>()),
                    (tx, before) -> Participants.mailOf(tx, new Participant(person, role), before, PAGE));
        }
        unindexed.stream()
                .gather(Gatherers.windowFixed(PAGE))
                .forEach(some -> mails.open(some)
                        .forEach((id, mail) -> mail.get().participants().stream()
                                .filter(each -> each.address().equals(person))
                                .forEach(each ->
                                        requireNonNull(byRole.get(each.role())).add(id))));
        return new PersonsMail(
                byRole.values().stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new)),
                !requireNonNull(byRole.get(Participant.Role.DELIVERED_TO)).isEmpty());
    }

    /** How many other mails have the words of the address in their subject or text, as far as they are indexed. */
    int countMentions(Database database, Address person) {
        Set<Long> found = new HashSet<>();
        for (FullText.Field field : List.of(FullText.Field.SUBJECT, FullText.Field.BODY)) {
            addAll(
                    database,
                    found,
                    (tx, before) -> SearchIndex.find(tx, Search.phrase(field, person.text()), before, PAGE));
        }
        found.removeAll(ids);
        return found.size();
    }

    private static void addAll(
            Database database, Set<Long> ids, BiFunction<ReadTransaction, Long, List<Long>> pageBefore) {
        LongFunction<List<Long>> read = before -> database.read(tx -> pageBefore.apply(tx, before));
        Stream.iterate(read.apply(Long.MAX_VALUE), page -> !page.isEmpty(), page -> read.apply(page.getLast()))
                .forEach(ids::addAll);
    }
}
