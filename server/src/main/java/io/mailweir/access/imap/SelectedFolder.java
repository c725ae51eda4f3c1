package io.mailweir.access.imap;

import io.mailweir.access.imap.syntax.Input;
import io.mailweir.access.imap.syntax.NumberSet;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.threads.Pace;
import io.mailweir.process.facts.Flags;
import io.mailweir.process.folder.Place;
import io.mailweir.process.folder.PlacedMail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A folder as one session knows it. Its sequence numbers change only when the client is told so. */
final class SelectedFolder {
    /** What is done with each page of the chosen mail. */
    interface PageAction {
        void on(List<PlacedMail> page) throws IOException, InterruptedException;
    }

    private static final int PAGE = 200;

    private final Backend backend;
    private final Place place;
    private final boolean readOnly;
    private final Output out;

    /** The flags that the client knows already, of mail whose change it would else be told of again. */
    private final Map<Long, Set<Flags.Flag>> told = new HashMap<>();

    private Uids uids;
    private long version;
    private long departures;
    private @Nullable Content lastRead;

    /** Says what SELECT does (RFC 3501 section 6.3.1). */
    SelectedFolder(Backend backend, Place place, boolean readOnly, Output out) throws IOException {
        this.backend = backend;
        this.place = place;
        this.readOnly = readOnly;
        this.out = out;
        Views.View view = backend.views().current(place);
        uids = view.uids();
        version = view.state().version();
        departures = view.state().departures();
        String flags = FlagNames.write(Set.of(Flags.Flag.values()));
        out.line("* FLAGS " + flags)
                .line("* OK [PERMANENTFLAGS " + (readOnly ? "()" : flags) + "] These are kept")
                .line("* " + uids.size() + " EXISTS")
                .line("* 0 RECENT");
        long unseen = view.state().unseen() == 0
                ? 0
                : backend.read(place::firstUnseen).orElse(0L);
        if (uids.has(unseen)) {
            out.line("* OK [UNSEEN " + uids.upTo(unseen) + "] The first unseen");
        }
        out.line("* OK [UIDVALIDITY " + backend.read(Place::uidValidity) + "] UIDs are valid")
                .line("* OK [UIDNEXT " + view.state().nextUid() + "] The next UID");
    }

    Place place() {
        return place;
    }

    Uids uids() {
        return uids;
    }

    boolean isReadOnly() {
        return readOnly;
    }

    void requireWritable() {
        if (readOnly) {
            throw new Refusal(
                    "NOPERM",
                    "The folder is open for reading only; changing it needs SELECT, and a token with the scope write");
        }
    }

    /** Mail that has left meanwhile is passed over (RFC 2180 section 4.1.2). */
    void forEachPage(Request.Choice choice, PageAction action) throws IOException, InterruptedException {
        if (!choice.byUid() && choice.numbers().resolve(uids.size()).getLast().last() > uids.size()) {
            throw new Input.Malformed("The folder has " + uids.size() + " messages");
        }
        forEachPage(uids.numbers(choice), action);
    }

    void forEachPage(List<NumberSet.Range> numbers, PageAction action) throws IOException, InterruptedException {
        List<Long> page = new ArrayList<>();
        for (NumberSet.Range range : numbers) {
            for (long number = range.first(); number <= range.last(); number++) {
                page.add(uids.at(number));
                if (page.size() == PAGE) {
                    action.on(find(page));
                    page.clear();
                }
            }
        }
        if (!page.isEmpty()) {
            action.on(find(page));
        }
    }

    List<PlacedMail> find(List<Long> some) {
        return backend.read(tx -> PlacedMail.find(tx, place, some));
    }

    /** Clients fetch a large mail piece by piece, so the last one stays open from one FETCH to the next. */
    Content content(StoredMessage message) {
        if (lastRead == null || !lastRead.isOf(message)) {
            lastRead = new Content(backend, message);
        }
        return lastRead;
    }

    void closeContent() {
        lastRead = null;
    }

    void knows(long uid, Set<Flags.Flag> flags) {
        told.put(uid, flags);
    }

    /**
     * Tells the client what has changed.
     *
     * @param mayRenumber false during a command that forbids EXPUNGE (RFC 3501 section 7.4.1)
     */
    void tellNews(boolean mayRenumber) throws IOException {
        Views.View now = backend.views().current(place);
        boolean hasDepartures = now.state().departures() != departures;
        int known = uids.size();
        if (hasDepartures && mayRenumber) {
            var pace = new Pace();
            for (int number = uids.size(); number > 0; number--) {
                if (!now.uids().has(uids.at(number))) {
                    out.line("* " + number + " EXPUNGE");
                    known--;
                }
                pace.step();
            }
            departures = now.state().departures();
        }
        if (hasDepartures && !mayRenumber) {
            uids = uids.with(LongStream.rangeClosed(
                            now.uids().upTo(uids.highest()) + 1L, now.uids().size())
                    .map(now.uids()::at)
                    .toArray());
        } else {
            uids = now.uids();
        }
        if (uids.size() > known) {
            out.line("* " + uids.size() + " EXISTS");
        }
        if (now.state().version() != version) {
            tellFlags(now.state().version());
        }
        told.clear();
    }

    private void tellFlags(long upTo) throws IOException {
        List<Long> changed = backend.read(tx -> place.flagged(tx, version, upTo));
        for (List<Long> some : changed.stream()
                .filter(uids::has)
                .sorted()
                .gather(Gatherers.windowFixed(PAGE))
                .toList()) {
            for (PlacedMail mail : find(some)) {
                if (!mail.flags().set().equals(told.get(mail.uid()))) {
                    tellFlags(mail);
                }
            }
        }
        version = upTo;
    }

    void tellFlags(PlacedMail mail) throws IOException {
        out.line("* " + uids.upTo(mail.uid()) + " FETCH (UID " + mail.uid() + " FLAGS "
                + FlagNames.write(mail.flags().set()) + ")");
    }
}
