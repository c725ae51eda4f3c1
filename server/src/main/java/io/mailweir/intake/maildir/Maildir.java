package io.mailweir.intake.maildir;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mailweir.core.Failure;
import io.mailweir.intake.source.Folder;
import io.mailweir.parser.MailReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Ref;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A mail's place is its path from the Maildir, such as {@code cur/NAME:2,S}. Nothing here touches {@code tmp}. */
final class Maildir implements Folder {
    private static final Logger LOG = LoggerFactory.getLogger(Maildir.class);

    /** In the order in which a file moves, so that one which moves meanwhile is not missed. */
    private static final List<String> FOLDERS = List.of("new", "cur");

    private static final String FLAGS = ":2,";
    private static final int PAGE = 500;

    /** A folder can change again within the same tick of its time, so a younger time says nothing. */
    private static final Duration SETTLED = Duration.ofSeconds(3);

    private final Path root;
    private final Clock clock;
    private @Nullable WatchService watching;

    Maildir(Path root, Clock clock) {
        this.root = root;
        this.clock = clock;
    }

    @Override
    public boolean connect() {
        for (String folder : FOLDERS) {
            if (!Files.isDirectory(root.resolve(folder)) || !Files.isReadable(root.resolve(folder))) {
                throw new Failure(
                        root + " has no readable folder " + folder + "; name a Maildir that this user may read");
            }
        }
        return false;
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    /** The position is the time of {@code cur}, which is large and is listed only when it has changed. */
    @Override
    public String scan(@Nullable String position, Survey survey) {
        survey.begin(position == null ? Look.FIRST : Look.LATER);
        try {
            scanFolder("new", survey);
            Instant changedAt = Files.getLastModifiedTime(root.resolve("cur")).toInstant();
            boolean isSettled = changedAt.plus(SETTLED).isBefore(clock.instant());
            if (!changedAt.toString().equals(position)) {
                scanFolder("cur", survey);
            }
            return isSettled ? changedAt.toString() : "";
        } catch (IOException | UncheckedIOException e) {
            throw cannotRead(e);
        }
    }

    private void scanFolder(String folder, Survey survey) throws IOException {
        try (Stream<String> places = places(folder)) {
            places.gather(Gatherers.windowFixed(PAGE)).forEach(page -> {
                Map<String, Ref> known =
                        survey.known(page.stream().map(Maildir::key).toList());
                page.stream()
                        .filter(place -> isNews(place, known.get(key(place))))
                        .forEach(place -> describe(place).ifPresent(survey::add));
            });
        }
    }

    /** A name that has left {@code new} and is back is a mail that was marked as unread, or else another mail. */
    private static boolean isNews(String place, @Nullable Ref known) {
        return known == null || (place.startsWith("new/") && known.place().startsWith("cur/"));
    }

    private Optional<Found> describe(String place) {
        if (isUnspellable(place)) {
            return Optional.of(new Found(
                    new Ref(key(place), place, 0), clock.instant(), flags(place).contains("S")));
        }
        try {
            BasicFileAttributes file = Files.readAttributes(root.resolve(place), BasicFileAttributes.class);
            boolean seen = flags(place).contains("S") || flags(place).contains("T");
            return file.isRegularFile()
                    ? Optional.of(new Found(
                            new Ref(key(place), place, file.size()),
                            file.lastModifiedTime().toInstant(),
                            seen))
                    : Optional.empty();
        } catch (IOException e) {
            LOG.debug("{} is left to the next scan: {}", root, e.toString());
            return Optional.empty();
        }
    }

    @Override
    public boolean hasNews() {
        return false;
    }

    @Override
    public void fetch(List<Ref> mails, Receiver receiver) {
        for (Ref mail : locate(mails)) {
            if (receiver.wantsMore()) {
                receiver.take(mail, () -> {
                    if (isUnspellable(mail.place())) {
                        throw new IOException("its name is not UTF-8; rename it");
                    }
                    return Files.newInputStream(root.resolve(mail.place()));
                });
            }
        }
    }

    @Override
    public byte[] header(Ref mail) {
        try (InputStream raw = Files.newInputStream(root.resolve(
                locate(List.of(mail)).stream().findAny().orElse(mail).place()))) {
            return MailReader.headerOf(raw);
        } catch (IOException | InvalidPathException _) {
            return new byte[0];
        }
    }

    /** A mail that a listing has missed in mid-rename loses its row, and the next scan finds it again. */
    @Override
    public Set<String> absent(List<Ref> mails) {
        Set<String> absent = new HashSet<>(mails.stream().map(Ref::key).toList());
        locate(mails).forEach(mail -> absent.remove(mail.key()));
        return absent;
    }

    @Override
    public Set<String> kept(List<Ref> mails) {
        return Folder.isNamedAsTrash(String.valueOf(root.getFileName()))
                ? Set.of()
                : locate(mails).stream()
                        .filter(mail -> !flags(mail.place()).contains("T"))
                        .map(Ref::key)
                        .collect(Collectors.toSet());
    }

    @Override
    public List<Ref> flag(List<Ref> mails, Flag flag) {
        if (!FOLDERS.stream().map(root::resolve).allMatch(Files::isWritable)) {
            throw new Failure("cannot mark mail in " + root + "; let this user write there, or set read_only");
        }
        List<Ref> renamed = new ArrayList<>();
        for (Ref mail : locate(mails)) {
            String flags = (flags(mail.place()) + (flag == Flag.SEEN ? "S" : "R"))
                    .chars()
                    .distinct()
                    .sorted()
                    .mapToObj(Character::toString)
                    .collect(joining());
            String place = "cur/" + mail.key() + FLAGS + flags;
            if (!place.equals(mail.place()) && Files.exists(root.resolve(place))) { // an earlier mail has had this name
                place = "cur/" + UUID.randomUUID() + FLAGS + flags;
            }
            try {
                Files.move(root.resolve(mail.place()), root.resolve(place));
                renamed.add(mail.at(place));
            } catch (IOException e) {
                LOG.warn("a mail is stored, but cannot be marked: {}", Failure.describe(e));
            }
        }
        return renamed;
    }

    @Override
    public List<Ref> move(List<Ref> mails) {
        return List.of();
    }

    /** The given mails that are still there, each at its present place. */
    private List<Ref> locate(List<Ref> mails) {
        Map<String, Ref> lost = new HashMap<>();
        Map<String, Ref> found = new LinkedHashMap<>();
        mails.forEach(
                mail -> (isUnspellable(mail.place()) || Files.notExists(root.resolve(mail.place())) ? lost : found)
                        .put(mail.key(), mail));
        for (String folder : lost.isEmpty() ? List.<String>of() : FOLDERS) {
            try (Stream<String> places = places(folder)) {
                places.filter(place -> lost.containsKey(key(place)))
                        .forEach(place -> found.put(
                                key(place), requireNonNull(lost.get(key(place))).at(place)));
            } catch (IOException | UncheckedIOException e) {
                throw cannotRead(e);
            }
        }
        return List.copyOf(found.values());
    }

    @SuppressWarnings("StreamResourceLeak") // the caller closes it
    private Stream<String> places(String folder) throws IOException {
        return Files.list(root.resolve(folder))
                .map(file -> String.valueOf(file.getFileName()))
                .filter(name -> !name.startsWith("."))
                .map(name -> folder + "/" + name);
    }

    private static boolean isUnspellable(String place) {
        return place.contains("\uFFFD");
    }

    private static String key(String place) {
        int info = place.indexOf(FLAGS);
        return place.substring(place.indexOf('/') + 1, info < 0 ? place.length() : info);
    }

    private static String flags(String place) {
        int info = place.indexOf(FLAGS);
        return info < 0 ? "" : place.substring(info + FLAGS.length());
    }

    private Failure cannotRead(Exception cause) {
        return new Failure("cannot read " + root + ": " + Failure.describe(cause), cause);
    }

    @Override
    public boolean watch(Watcher watcher) {
        try {
            if (watching == null) {
                WatchService service = root.getFileSystem().newWatchService();
                watching = service;
                root.resolve("new").register(service, StandardWatchEventKinds.ENTRY_CREATE);
                Thread.startVirtualThread(() -> relay(service, watcher));
                watcher.mailArrived(); // perhaps, since the scan
            }
            return true;
        } catch (IOException e) {
            LOG.debug("{} cannot be watched: {}", root, e.toString());
            close();
            return false;
        }
    }

    private static void relay(WatchService service, Watcher watcher) {
        try {
            for (boolean valid = true; valid; watcher.mailArrived()) {
                WatchKey key = service.take();
                key.pollEvents();
                valid = key.reset();
            }
        } catch (InterruptedException | ClosedWatchServiceException _) {
            // The source has stopped.
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(watching);
        watching = null;
    }
}
