package io.mailweir.process.search;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.core.Texts;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.FullText;
import io.mailweir.core.db.Lease;
import io.mailweir.core.derive.Inbox;
import io.mailweir.core.search.Search;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.core.search.Words;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import io.mailweir.process.pipeline.Correspondence;
import io.mailweir.process.pipeline.Correspondences;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;

/** Reads the mail that waits for the index, and writes its words in short commits. It gives way to a backlog of new mail. */
public final class Indexer {
    private static final int MAILS_A_STEP = 200;
    private static final int WORDS_A_COMMIT = 30_000;
    private static final int MAILS_A_REQUEST = 5_000;
    private static final int MAX_TEXT_CHARS = 200_000;
    private static final int MAX_HTML_CHARS = 1_000_000;
    private static final int MAX_BODY_WORDS = 10_000;
    private static final int MAX_FIELD_WORDS = 2_000;
    private static final int BACKLOG_THAT_GOES_FIRST = 200;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Database database;
    private final Correspondences mails;
    private final Lease lease;

    public Indexer(Database database, Correspondences mails, Clock clock) {
        this.database = database;
        this.mails = mails;
        this.lease = new Lease(database, clock, "search");
    }

    public Loop loop() {
        return new Loop("search", new Signal(), Loop.POLL, this::step);
    }

    /** Has all mail indexed anew, and returns how much that is. Searching goes on meanwhile. */
    public long rebuild() {
        long count = 0;
        for (long last = 0; ; ) {
            long after = last;
            List<Long> page = database.read(tx -> Correspondences.processedAfter(tx, after, MAILS_A_REQUEST));
            if (page.isEmpty()) {
                return count;
            }
            count += database.write(tx -> {
                SearchIndex.request(tx, page);
                return page.size();
            });
            last = page.getLast();
        }
    }

    private boolean step() throws InterruptedException {
        List<SearchIndex.Pending> pending = database.read(tx -> Inbox.holdsMoreThan(tx, BACKLOG_THAT_GOES_FIRST)
                ? List.of()
                : SearchIndex.pending(tx, Long.MAX_VALUE, MAILS_A_STEP));
        if (pending.isEmpty() || !lease.hold()) {
            return false;
        }
        Map<Long, Supplier<Correspondence>> found =
                mails.open(pending.stream().map(SearchIndex.Pending::id).toList());
        Map<SearchIndex.Pending, Map<FullText.Field, List<String>>> read =
                new TreeMap<>(Comparator.comparingLong(SearchIndex.Pending::id));
        int words = 0;
        for (Iterator<SearchIndex.Pending> rest = pending.iterator(); rest.hasNext() && words < WORDS_A_COMMIT; ) {
            SearchIndex.Pending next = rest.next();
            Supplier<Correspondence> mail = found.get(next.id());
            Map<FullText.Field, List<String>> fields = mail == null ? Map.of() : wordsOf(mail.get());
            read.put(next, fields);
            words += fields.values().stream().mapToInt(List::size).sum();
        }
        database.write(tx -> {
            read.forEach((mail, fields) -> SearchIndex.put(tx, mail, fields));
            return true;
        });
        if (read.size() == pending.size() && pending.size() < MAILS_A_STEP) {
            Thread.sleep(PAUSE);
        }
        return true;
    }

    private static Map<FullText.Field, List<String>> wordsOf(Correspondence mail) {
        String html = Texts.cut(mail.html(), MAX_HTML_CHARS);
        String text = mail.text() != null && !mail.text().isBlank()
                ? mail.text()
                : html == null ? "" : Jsoup.parse(html).text();
        return Map.of(
                FullText.Field.SUBJECT, words(mail.subject(), MAX_FIELD_WORDS),
                FullText.Field.SENDER,
                        Stream.concat(people(mail.senders()).stream(), Search.phrase(mail.kind()).words().stream())
                                .toList(),
                FullText.Field.RECIPIENT, people(mail.recipients()),
                FullText.Field.BODY, words(text, MAX_BODY_WORDS));
    }

    private static List<String> people(Set<String> names) {
        String text = String.join(" ", names);
        List<String> words = words(text, MAX_FIELD_WORDS);
        return words.size() < MAX_FIELD_WORDS && text.length() <= MAX_TEXT_CHARS
                ? words
                : Stream.concat(words.stream(), Stream.of(SearchIndex.CUT_OFF)).toList();
    }

    private static List<String> words(@Nullable String text, int limit) {
        return Words.of(requireNonNullElse(Texts.cut(text, MAX_TEXT_CHARS), ""), limit);
    }
}
