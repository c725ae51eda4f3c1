package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the mails in files, folders, Maildirs and mbox files, without holding more than one in memory. */
public final class MailFiles {
    /** The bytes of one mail, and what the place where it lay says of it. */
    public interface Content {
        /** Opens the bytes, once, on any thread and at any later time. */
        InputStream open() throws IOException;

        /** The name that a mail program would show for its folder. Null for a stream. */
        default @Nullable String folder() {
            return null;
        }

        /** The time in its mbox's {@code From } line. */
        default @Nullable Instant deliveredAt() {
            return null;
        }
    }

    /** Is told of each mail, in order. */
    public interface Visitor {
        /** Takes a mail. Its source is its path, or {@code PATH#N} in an mbox of several, counted from 1. */
        void mail(String source, Content content);

        /** Takes a file or folder that cannot be read. The walk goes on. */
        void unreadable(String source, IOException error);
    }

    private record Found(
            Content bytes,
            @Nullable String folder,
            @Nullable Instant deliveredAt) implements Content {
        @Override
        public InputStream open() throws IOException {
            return bytes.open();
        }
    }

    private MailFiles() {}

    /**
     * Visits a file, or everything below a folder in order of name. Hidden files, mail programs' own files and links to
     * folders are passed over.
     */
    public static void walk(String path, Visitor visitor) {
        File file = new File(path);
        if (file.isDirectory()) {
            walkFolder(path, visitor);
        } else if (MailFolders.isTray(MailFolders.parent(file))) {
            visitor.mail(path, inTray(path, MailFolders.nameOfTray(MailFolders.parent(file))));
        } else {
            walkFile(path, false, visitor);
        }
    }

    /** Visits the one mail in a stream, or each mail when it is an mbox. */
    public static void walk(String source, InputStream in, Visitor visitor) {
        try {
            visitEach(source, new Mbox(in), null, visitor);
        } catch (IOException e) {
            visitor.unreadable(source, e);
        }
    }

    /** How many mails {@link #walk(String, Visitor)} would visit. */
    public static long count(String path) {
        var count = new AtomicLong();
        walk(path, new Visitor() {
            @Override
            public void mail(String source, Content content) {
                count.incrementAndGet();
                try {
                    content.open().close(); // which removes the temporary file of a large one
                } catch (IOException e) {
                    unreadable(source, e);
                }
            }

            @Override
            public void unreadable(String source, IOException error) {}
        });
        return count.get();
    }

    private static void walkFolder(String path, Visitor visitor) {
        File folder = new File(path);
        if (MailFolders.isTray(folder)) {
            String maildir = MailFolders.nameOfTray(folder);
            eachEntry(path, visitor, (name, entry) -> {
                if (!name.startsWith(".")) {
                    visitor.mail(entry, inTray(entry, maildir));
                }
            });
            return;
        }
        boolean isMaildir = MailFolders.isMaildir(folder);
        eachEntry(path, visitor, (name, entry) -> {
            File file = new File(entry);
            // The mail in a Maildir's tmp is still being written.
            if (name.startsWith(".") ? !MailFolders.hidesMail(file) : isMaildir && name.equals("tmp")) {
                return;
            }
            if (file.isDirectory() && (isWorthEntering(entry) || (isMaildir && name.matches("cur|new")))) {
                walkFolder(entry, visitor);
            } else if (isWorthEntering(entry)) {
                walkFile(entry, isMaildir, visitor);
            }
        });
    }

    /** A file in a Maildir is one mail whatever it holds, so it is left unread until it is wanted. */
    private static Content inTray(String path, String maildir) {
        return new Found(() -> openUnwrapped(path), maildir, null);
    }

    /** In a Maildir's top folder, what does not look like mail is the IMAP server's. */
    private static void walkFile(String path, boolean inMaildir, Visitor visitor) {
        File file = new File(path);
        if (MailFolders.isProgramsFile(file)) {
            return;
        }
        if (path.regionMatches(true, path.length() - 4, ".eml", 0, 4)) { // one mail, whatever it quotes
            visitor.mail(path, new Found(() -> openUnwrapped(path), MailFolders.nameOf(file, false, false), null));
            return;
        }
        try (InputStream in = open(path)) {
            var mbox = new Mbox(in);
            if (mbox.hasNext() && (!inMaildir || mbox.looksLikeMail())) {
                visitEach(path, mbox, file.isFile() ? file : null, visitor);
            }
        } catch (IOException e) {
            visitor.unreadable(path, e);
        }
    }

    private static void visitEach(String source, Mbox mbox, @Nullable File file, Visitor visitor) throws IOException {
        if (mbox.isMbox() && !mbox.hasNext()) {
            return;
        }
        String folder = null;
        int number = 0;
        do {
            Instant time = mbox.nextTime();
            Content bytes = mbox.next();
            if (++number == 1 && file != null) {
                folder = MailFolders.nameOf(file, mbox.isMbox(), mbox.hasNext());
            }
            visitor.mail(
                    number == 1 && !mbox.hasNext() ? source : source + "#" + number, new Found(bytes, folder, time));
        } while (mbox.hasNext());
    }

    /** A pipe could block for ever, and a link to a folder could lead in a circle. */
    private static boolean isWorthEntering(String entry) {
        File file = new File(entry);
        return file.isFile() || !file.exists() || Files.isDirectory(file.toPath(), LinkOption.NOFOLLOW_LINKS);
    }

    private static void eachEntry(String folder, Visitor visitor, BiConsumer<String, String> nameAndPath) {
        String[] names = new File(folder).list();
        if (names == null) {
            visitor.unreadable(folder, new AccessDeniedException(folder));
            return;
        }
        Arrays.sort(names);
        for (String name : names) {
            nameAndPath.accept(name, folder.endsWith("/") ? folder + name : folder + "/" + name);
        }
    }

    private static InputStream openUnwrapped(String path) throws IOException {
        var in = new PushbackInputStream(open(path), Wrapping.MAX_MARK_BYTES);
        try {
            byte[] start = in.readNBytes(Wrapping.MAX_MARK_BYTES);
            Wrapping.refuse(new String(start, ISO_8859_1));
            in.unread(start);
            return in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private static InputStream open(String path) throws IOException {
        try {
            return Files.newInputStream(Path.of(path));
        } catch (InvalidPathException e) {
            throw new IOException("the name cannot be spelled in this locale", e);
        }
    }
}
