package io.mailweir.process.privacy;

import io.mailweir.core.db.Database;
import io.mailweir.core.db.FullText;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.search.Search;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.AddressBook;
import io.mailweir.process.pipeline.Correspondences;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Finds the mail that has a person in its header or envelope, reports on them, or answers a mail to them. */
record PersonsMail(Database database, Correspondences mails) {
    private static final int PAGE = 200;

    /** Mail goes from the inbox to the index's list and on into the index. Looking in that order misses none. */
    SortedSet<Long> of(Address person) {
        SortedSet<Long> candidates = new TreeSet<>(database.read(Correspondences::unprocessed));
        addAll(
                candidates,
                (tx, before) -> SearchIndex.pending(tx, before, PAGE).stream()
                        .map(SearchIndex.Pending::id)
                        .toList());
        for (FullText.Field field : List.of(FullText.Field.SENDER, FullText.Field.RECIPIENT)) {
            addAll(candidates, (tx, before) -> SearchIndex.find(tx, Search.phrase(field, person.text()), before, PAGE));
            addAll(
                    candidates,
                    (tx, before) -> SearchIndex.find(tx, Search.phrase(field, SearchIndex.CUT_OFF), before, PAGE));
        }
        candidates.addAll(database.read(tx -> AddressBook.mailAbout(tx, person)));

        SortedSet<Long> found = new TreeSet<>();
        candidates.stream()
                .gather(Gatherers.windowFixed(PAGE))
                .forEach(ids -> mails.open(ids).forEach((id, mail) -> {
                    if (mail.get().involves(person)) {
                        found.add(id);
                    }
                }));
        return found;
    }

    /** How many other mails have the words of the address in their subject or text, as far as they are indexed. */
    int countMentions(Address person, Set<Long> own) {
        Set<Long> found = new HashSet<>();
        for (FullText.Field field : List.of(FullText.Field.SUBJECT, FullText.Field.BODY)) {
            addAll(found, (tx, before) -> SearchIndex.find(tx, Search.phrase(field, person.text()), before, PAGE));
        }
        found.removeAll(own);
        return found.size();
    }

    private void addAll(Set<Long> ids, BiFunction<Transaction, Long, List<Long>> pageBefore) {
        LongFunction<List<Long>> read = before -> database.read(tx -> pageBefore.apply(tx, before));
        Stream.iterate(read.apply(Long.MAX_VALUE), page -> !page.isEmpty(), page -> read.apply(page.getLast()))
                .forEach(ids::addAll);
    }
}
