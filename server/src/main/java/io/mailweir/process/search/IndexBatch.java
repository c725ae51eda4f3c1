package io.mailweir.process.search;

import io.mailweir.core.db.FullText;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.search.SearchIndex;
import io.mailweir.process.participant.Correspondence;
import io.mailweir.process.participant.Participant;
import io.mailweir.process.participant.Participants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The words and participants of the mails that one commit puts into the index. */
final class IndexBatch {
    private static final int MAX_WORDS = 30_000;

    private final int maxMails;
    private final Map<SearchIndex.Pending, Map<FullText.Field, List<String>>> words = new HashMap<>();
    private final Map<Long, Set<Participant>> participants = new TreeMap<>();
    private int weight;

    IndexBatch(int maxMails) {
        this.maxMails = maxMails;
    }

    /** @param mail null where it has been deleted */
    void add(SearchIndex.Pending pending, @Nullable Correspondence mail) {
        Map<FullText.Field, List<String>> fields = mail == null ? Map.of() : MailWords.of(mail);
        Set<Participant> people = mail == null ? Set.of() : mail.participants();
        words.put(pending, fields);
        participants.put(pending.id(), people);
        weight += people.size() + fields.values().stream().mapToInt(List::size).sum();
    }

    int mails() {
        return words.size();
    }

    boolean isFull() {
        return mails() >= maxMails || weight >= MAX_WORDS;
    }

    void write(Transaction tx) {
        participants.keySet().retainAll(SearchIndex.put(tx, words));
        Participants.replace(tx, participants);
    }
}
