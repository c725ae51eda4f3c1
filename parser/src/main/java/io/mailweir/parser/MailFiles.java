package io.mailweir.parser;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds the mails in files, folders, Maildirs and mbox files, without holding more than one in memory. */
public final class MailFiles {
    /** The bytes of one mail. */
    public interface Content {
        /** Opens them, once, on any thread and at any later time. */
        InputStream open() throws IOException;
    }

    /** Is told of each mail, in order. */
    public interface Visitor {
        /** Takes a mail. Its source is its path, or {@code PATH#N} in an mbox of several, counted from 1. */
        void mail(String source, Content content);

        /** Takes a file or folder that cannot be read. The walk goes on. */
        void unreadable(String source, IOException error);
    }

    private MailFiles() {}

    /** Visits a file, or everything below a folder in order of name. Hidden files and links to folders are passed over. */
    public static void walk(String path, Visitor visitor) {
        File file = new File(path);
        if (isMaildir(file)) {
            walkMaildir(path, visitor);
        } else if (file.isDirectory()) {
            eachEntry(path, visitor, (name, entry) -> {
                if (!name.startsWith(".") && isWorthEntering(entry)) {
                    walk(entry, visitor);
                }
            });
        } else if (path.regionMatches(true, path.length() - 4, ".eml", 0, 4)) {
            visitor.mail(path, () -> open(path));
        } else {
            try (InputStream in = open(path)) {
                walk(path, in, visitor);
            } catch (IOException e) {
                visitor.unreadable(path, e);
            }
        }
    }

    /** Visits the one mail in a stream, or each mail when it is an mbox. */
    public static void walk(String source, InputStream in, Visitor visitor) {
        try {
            var mbox = new Mbox(in);
            int number = 0;
            do {
                Content content = mbox.next();
                number++;
                visitor.mail(number == 1 && !mbox.hasNext() ? source : source + "#" + number, content);
            } while (mbox.hasNext());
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

    private static boolean isMaildir(File folder) {
        return folder.isDirectory() && Stream.of("cur", "new").allMatch(name -> new File(folder, name).isDirectory());
    }

    /** Leaves out {@code tmp}, whose mail is still being written, and the IMAP server's own files. */
    private static void walkMaildir(String path, Visitor visitor) {
        eachEntry(path, visitor, (name, entry) -> {
            if (name.equals("cur") || name.equals("new")) {
                eachEntry(entry, visitor, (fileName, mail) -> {
                    if (!fileName.startsWith(".")) {
                        visitor.mail(mail, () -> open(mail));
                    }
                });
            } else if (!name.equals("tmp") && new File(entry).isDirectory() && isWorthEntering(entry)) {
                walk(entry, visitor);
            }
        });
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

    private static InputStream open(String path) throws IOException {
        try {
            return Files.newInputStream(Path.of(path));
        } catch (InvalidPathException e) {
            throw new IOException("the name cannot be spelled in this locale", e);
        }
    }
}
