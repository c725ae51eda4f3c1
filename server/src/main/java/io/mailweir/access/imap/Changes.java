package io.mailweir.access.imap;

import static java.util.Objects.requireNonNull;

import io.mailweir.access.imap.syntax.Input;
import io.mailweir.access.imap.syntax.NumberSet;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.process.accept.Arrival;
import io.mailweir.process.accept.Filing;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.facts.Deletion;
import io.mailweir.process.facts.Flags;
import io.mailweir.process.facts.Shelf;
import io.mailweir.process.folder.Folder;
import io.mailweir.process.folder.Place;
import io.mailweir.process.folder.PlacedMail;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Gatherers;

/** Turns STORE, MOVE, EXPUNGE and APPEND into changes of flags, marks and mail. */
record Changes(Backend backend, Output out) {
    private static final Duration ARRIVAL_WAIT = Duration.ofSeconds(10);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(10);

    void store(SelectedFolder folder, Request.Store request) throws IOException, InterruptedException {
        folder.requireWritable();
        List<Flags.Flag> named = FlagNames.read(request.flags());
        List<Flags.Flag> set = request.mode() == Request.Mode.REMOVE ? List.of() : named;
        List<Flags.Flag> clear = switch (request.mode()) {
            case ADD -> List.of();
            case REMOVE -> named;
            case REPLACE -> List.of(Flags.Flag.values());
        };
        folder.forEachPage(request.choice(), page -> {
            var change = new Flags.Change(List.of(), set, clear, null);
            backend.flag(page.stream().map(PlacedMail::message).toList(), set, clear, null);
            for (PlacedMail mail : request.silent()
                    ? page
                    : folder.find(page.stream().map(PlacedMail::uid).toList())) {
                if (!request.silent()) {
                    folder.tellFlags(mail);
                }
                folder.knows(mail.uid(), (request.silent() ? mail.flags().after(change) : mail.flags()).set());
            }
        });
    }

    /** Only the Trash deletes for good. From any other folder the mail goes there. */
    void expunge(SelectedFolder folder, Request.Choice choice) throws IOException, InterruptedException {
        folder.requireWritable();
        List<StoredMessage> marked = new ArrayList<>();
        folder.forEachPage(
                choice,
                page -> page.stream()
                        .filter(mail -> mail.flags().has(Flags.Flag.DELETED))
                        .forEach(mail -> marked.add(mail.message())));
        if (folder.place().folder() != Folder.TRASH) {
            shelve(marked, Shelf.TRASH);
            return;
        }
        for (Deletion deletion : Deletion.of(marked, null)) {
            backend.apply(Deletion.COMMAND, "", deletion);
        }
    }

    /** RFC 6851. Nothing moves unless all of it can. */
    void move(SelectedFolder folder, Request.Choice choice, Folder target) throws IOException, InterruptedException {
        folder.requireWritable();
        if (target == folder.place().folder()) {
            throw new Refusal("CANNOT", "The mail is in " + target.title() + " already");
        }
        SortedMap<Long, Long> idsByUid = new TreeMap<>();
        List<StoredMessage> mails = new ArrayList<>();
        Set<String> senders = new HashSet<>();
        folder.forEachPage(
                choice,
                page -> page.forEach(mail -> {
                    idsByUid.put(mail.uid(), mail.message().id());
                    mails.add(mail.message());
                    senderToMark(mail, target).ifPresent(senders::add);
                }));
        for (String sender : senders) {
            backend.apply(Senders.Mark.COMMAND, sender, new Senders.Mark(sender, target == Folder.BULK, null));
        }
        List<Long> ids = List.copyOf(idsByUid.values());
        shelve(mails, target.shelf());

        Map<Long, Place.Spot> arrived = await(ids, spot -> spot.place().folder() == target);
        idsByUid.values().retainAll(arrived.keySet());
        if (!idsByUid.isEmpty()) {
            out.line("* OK [COPYUID %d %s %s] Moved"
                    .formatted(
                            backend.read(Place::uidValidity),
                            NumberSet.write(List.copyOf(idsByUid.keySet())),
                            NumberSet.write(idsByUid.values().stream()
                                    .map(id -> requireNonNull(arrived.get(id)).uid())
                                    .toList())));
        }
    }

    private static Optional<String> senderToMark(PlacedMail mail, Folder target) {
        if (Folder.of(mail.kind(), mail.bulk(), target.shelf()) == target) {
            return Optional.empty();
        }
        if (Folder.of(mail.kind(), !mail.bulk(), target.shelf()) != target) {
            throw new Refusal(
                    "CANNOT",
                    "Folders show what a mail is, and this one belongs in "
                            + Folder.of(mail.kind(), mail.bulk(), Shelf.NONE).title()
                            + "; it can also go to Archive or Trash");
        }
        return Optional.of(Optional.ofNullable(mail.sender())
                .orElseThrow(() -> new Refusal("CANNOT", "Bulk goes by the sender, and this mail names none")));
    }

    private void shelve(List<StoredMessage> mails, Shelf shelf) throws InterruptedException {
        backend.flag(mails, List.of(), List.of(Flags.Flag.DELETED), shelf);
    }

    /** Stores a mail as the past, so that it is neither announced nor scored, and returns the text of the OK. */
    String append(Place place, Request.Append request, Input in, Trace trace) throws IOException, InterruptedException {
        Folder target = place.folder();
        if (target != Folder.INBOX && target.shelf() == Shelf.NONE) {
            throw new Refusal(
                    "CANNOT",
                    target.title() + " shows what mail is found to be; add it to INBOX, and it goes where it belongs");
        }
        long limit = backend.acceptance().maxMessageBytes();
        if (request.mail().size() == 0 || request.mail().size() > limit) {
            throw new Refusal("TOOBIG", "A mail may have 1 to " + limit + " bytes");
        }
        List<Flags.Flag> flags = FlagNames.read(request.flags());
        Instant date =
                request.date() != null && request.date().isBefore(Instant.EPOCH) ? Instant.EPOCH : request.date();
        long id;
        try (Arrival arrival = backend.acceptance().begin()) {
            var likeness = new Likeness();
            in.read(request.mail(), (bytes, offset, length) -> {
                arrival.write(bytes, offset, length);
                likeness.write(bytes, offset, length);
            });
            in.end();
            List<byte[]> hashes = likeness.hashes();
            id = backend.read(tx -> Messages.withHash(tx, place.mailbox(), hashes))
                    .orElseGet(() -> idOf(arrival.commit(
                            new Envelope(null, List.of(), trace),
                            new Filing(place.mailbox(), null, date, true, flags.contains(Flags.Flag.SEEN)))));
        }
        backend.apply(
                Flags.Change.COMMAND,
                "",
                new Flags.Change(List.of(id), flags, List.of(Flags.Flag.DELETED), target.shelf()));
        Place.Spot spot = await(List.of(id), _ -> true).get(id);
        if (spot == null) {
            return "Stored, and will show once it is processed";
        }
        return spot.place().equals(place)
                ? "[APPENDUID " + backend.read(Place::uidValidity) + " " + spot.uid() + "] Stored"
                : "Stored in " + spot.place().folder().title() + ", where it belongs";
    }

    private static long idOf(Arrival.Result result) {
        if (result instanceof Arrival.Stored stored) {
            return stored.messageIds().getFirst();
        }
        throw new Refusal("UNAVAILABLE", "No mail can be stored now, try again later");
    }

    /** Waits a while for some mails to reach their place, and returns where each lies that has reached it. */
    private Map<Long, Place.Spot> await(List<Long> ids, Predicate<Place.Spot> isThere) throws InterruptedException {
        long deadline = System.nanoTime() + ARRIVAL_WAIT.toNanos();
        Map<Long, Place.Spot> arrived = new HashMap<>();
        for (List<Long> some : ids.stream().gather(Gatherers.windowFixed(500)).toList()) {
            while (true) {
                Map<Long, Place.Spot> spots = backend.read(tx -> Place.spots(tx, some));
                spots.values().removeIf(isThere.negate());
                arrived.putAll(spots);
                if (spots.size() == some.size() || System.nanoTime() > deadline) {
                    break;
                }
                Thread.sleep(LOOK_AGAIN);
            }
        }
        return arrived;
    }
}
