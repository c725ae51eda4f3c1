package io.mailweir.intake.imap;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.intake.source.Folder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Ref;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.angus.mail.iap.ByteArray;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.jspecify.annotations.Nullable;

/** A mail's key, its place and a scan's position are each a {@link Uid}. */
final class ImapFolder implements Folder {
    /** A mail is fetched in pieces of this size, so that memory does not depend on what the server claims. */
    private static final int PIECE_BYTES = 1 << 20;

    private final ImapLocation location;
    private final SignIn signIn;
    private @Nullable ImapConnection connection;
    private @Nullable ProcessedFolder processed;
    private long validity;

    /** As the server spells it. */
    private String name;

    private boolean isFreshlyOpened;

    ImapFolder(ImapLocation location, SignIn signIn) {
        this.location = location;
        this.signIn = signIn;
        this.name = location.folder();
    }

    @Override
    public boolean connect() {
        if (connection != null && connection.ping()) {
            return false;
        }
        connection = new ImapConnection(location);
        processed = null;
        signIn.on(connection);
        name = location.folderOn(connection);
        validity = connection.select(name, location.readOnly());
        isFreshlyOpened = true;
        return true;
    }

    @Override
    public boolean isConnected() {
        return connection != null && connection.isOpen();
    }

    private ImapConnection connection() {
        return requireNonNull(connection);
    }

    @Override
    public String scan(@Nullable String position, Survey survey) {
        Uid last = position == null ? null : Uid.parse(position);
        // A server that was restored can keep its UIDVALIDITY, and give out UIDs again.
        boolean continues = last != null
                && last.validity() == validity
                && !(isFreshlyOpened
                        && connection().nextUid() > 0
                        && connection().nextUid() <= last.number());
        long after = last != null && continues ? last.number() : 0;
        survey.begin(last == null ? Look.FIRST : continues ? Look.LATER : Look.RENUMBERED);
        boolean wasAnnounced = hasNews();
        connection().forgetNews();
        var listing = new Listing(connection(), validity, survey);
        long highest = listing.listAfter(after);
        if (after > 0 && (isFreshlyOpened || (wasAnnounced && highest == after))) {
            listing.listOverlooked(after, isFreshlyOpened);
        }
        isFreshlyOpened = false;
        return new Uid(validity, highest).toString();
    }

    @Override
    public boolean hasNews() {
        return connection().hasNews();
    }

    @Override
    public void fetch(List<Ref> mails, Receiver receiver) {
        Map<Long, Ref> small = here(mails);
        Map<Long, Ref> large = new TreeMap<>(small);
        large.values().removeIf(mail -> mail.size() < PIECE_BYTES);
        small.keySet().removeAll(large.keySet());
        fetchPieces(List.copyOf(small.keySet()), 0, (uid, piece) -> {
            Ref mail = small.remove(uid);
            if (mail != null && piece.getCount() == PIECE_BYTES) {
                large.put(uid, mail); // Exchange only estimates sizes
            } else if (mail != null && receiver.wantsMore()) {
                receiver.take(mail, piece::toByteArrayInputStream);
            }
        });
        large.forEach((uid, mail) -> {
            if (receiver.wantsMore()) {
                receiver.take(mail, () -> new Pieces(uid, mail));
            }
        });
    }

    private void fetchPieces(List<Long> uids, long offset, BiConsumer<Long, ByteArray> pieces) {
        fetchSection(uids, "[]<" + offset + "." + PIECE_BYTES + ">", pieces);
    }

    private void fetchSection(Collection<Long> uids, String section, BiConsumer<Long, ByteArray> pieces) {
        connection().fetch("hand over mail", uids, "BODY.PEEK" + section, (uid, answer) -> {
            BODY body = answer.getItem(BODY.class);
            if (body != null && body.getByteArray() != null) {
                pieces.accept(uid, body.getByteArray());
            }
        });
    }

    @Override
    public byte[] header(Ref mail) {
        var header = new ByteArrayOutputStream();
        try {
            fetchSection(
                    here(List.of(mail)).keySet(),
                    "[HEADER]<0." + PIECE_BYTES + ">",
                    (_, piece) -> header.writeBytes(piece.getNewBytes()));
        } catch (Throttled e) {
            throw e;
        } catch (Failure _) {
            // What keeps the mail from being fetched can keep its header too.
        }
        return header.toByteArray();
    }

    @Override
    public Set<String> absent(List<Ref> mails) {
        Set<String> absent = new HashSet<>(mails.stream().map(Ref::key).toList());
        Map<Long, Ref> asked = here(mails);
        if (!asked.isEmpty()) {
            // Until this, a server may go on listing what another client has expunged.
            connection().command("answer", "NOOP", null, _ -> {});
            connection().search("ALL", asked.keySet()).stream()
                    .flatMap(uid -> Stream.ofNullable(asked.get(uid)))
                    .forEach(mail -> absent.remove(mail.key()));
        }
        return absent;
    }

    @Override
    public Set<String> kept(List<Ref> mails) {
        try {
            return new KeptMail(connection(), name).among(mails);
        } finally {
            returnToOurs();
        }
    }

    @Override
    public List<Ref> flag(List<Ref> mails, Flag flag) {
        String name = flag == Flag.SEEN ? "\\Seen" : "\\Answered";
        connection().addFlag(here(mails).keySet(), name);
        Map<String, List<Uid>> moved = mails.stream()
                .map(mail -> Uid.parse(mail.place()))
                .filter(uid -> !uid.folder().isEmpty())
                .collect(Collectors.groupingBy(Uid::folder));
        if (!moved.isEmpty()) {
            try {
                moved.forEach((folder, uids) -> flagIn(folder, uids, name));
            } finally {
                returnToOurs();
            }
        }
        return List.of();
    }

    private void flagIn(String folder, List<Uid> uids, String name) {
        long theirs;
        try {
            theirs = connection().select(folder, false);
        } catch (Failure e) {
            if (isConnected()) {
                return; // the folder is gone, and its mail with it
            }
            throw e;
        }
        connection()
                .addFlag(
                        uids.stream()
                                .filter(uid -> uid.validity() == theirs)
                                .map(Uid::number)
                                .toList(),
                        name);
    }

    /** No later command may go to another folder, or to this one under other UIDs. */
    private void returnToOurs() {
        boolean isOurs = false;
        try {
            isOurs = isConnected() && connection().select(name, location.readOnly()) == validity;
        } finally {
            if (!isOurs) {
                close();
            }
        }
        if (!isOurs) {
            throw new Failure(location.folder() + " could not be opened again as it was");
        }
    }

    @Override
    public List<Ref> move(List<Ref> mails) {
        Map<Long, Ref> here = here(mails);
        if (here.isEmpty()) {
            return List.of();
        }
        ProcessedFolder target = processed != null ? processed : ProcessedFolder.findOrCreate(connection(), location);
        processed = null; // after a failure it is looked for again, since someone may have removed it
        Map<Long, Uid> places = target.receive(here.keySet());
        processed = target;
        return here.entrySet().stream()
                .filter(mail -> places.containsKey(mail.getKey()))
                .map(mail -> mail.getValue().at(String.valueOf(places.get(mail.getKey()))))
                .toList();
    }

    /** The given mails that are in this folder under its present UIDVALIDITY, by their UIDs. */
    private Map<Long, Ref> here(List<Ref> mails) {
        Map<Long, Ref> here = new TreeMap<>();
        for (Ref mail : mails) {
            Uid uid = Uid.parse(mail.place());
            if (uid.equals(new Uid(validity, uid.number()))) {
                here.put(uid.number(), mail);
            }
        }
        return here;
    }

    @Override
    public boolean watch(Watcher watcher) {
        if (hasNews()) {
            watcher.mailArrived();
        }
        return location.idle() && connection().has("IDLE") && connection().idle(watcher);
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
        }
    }

    /** A large mail, of which one piece is in memory at a time. */
    private final class Pieces extends InputStream {
        private final long uid;
        private final Ref mail;
        private InputStream piece = InputStream.nullInputStream();
        private long fetched;
        private boolean isLast;

        Pieces(long uid, Ref mail) {
            this.uid = uid;
            this.mail = mail;
        }

        @Override
        public int read() throws IOException {
            return current().read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return current().read(buffer, offset, length);
        }

        private InputStream current() throws IOException {
            if (piece.available() == 0 && !isLast) {
                Map<Long, ByteArray> answers = new HashMap<>();
                fetchPieces(List.of(uid), fetched, answers::put);
                ByteArray next = answers.get(uid);
                fetched += next == null ? 0 : next.getCount();
                isLast = next == null || next.getCount() < PIECE_BYTES || fetched == mail.size();
                // A mail that is expunged midway can look as if it had just ended.
                if (next == null
                        || (isLast
                                && fetched != mail.size()
                                && !absent(List.of(mail)).isEmpty())) {
                    throw new IOException("it broke off after " + fetched + " bytes");
                }
                piece = next.toByteArrayInputStream();
            }
            return piece;
        }
    }
}
