package io.mailweir.parser;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How mail programs lay out their folders on a disk, and what they call them. */
final class MailFolders {
    /** Indexes and settings that lie among the mail. */
    private static final Pattern PROGRAMS_FILE = Pattern.compile(String.join(
            "|",
            ".*\\.msf|msgFilterRules\\.dat|popstate\\.dat|filterlog\\.html", // Thunderbird
            "table_of_contents|Info\\.plist", // Apple Mail
            ".*\\.(?:cmeta|ev-summary|ibex\\.index(?:\\.data)?)", // Evolution
            "dovecot(?:\\.(?:list\\.)?index.*|\\.mailbox\\.log|-uidlist|-uidvalidity.*|-keywords)", // Dovecot
            "Thumbs\\.db|desktop\\.ini")); // Windows

    private static final Pattern MAILDIR_NAME = Pattern.compile("\\d{9,}+\\.(?!eml$).+");
    private static final Pattern ONE_MAILS_NAME = Pattern.compile("(?i)\\d++|.*\\.(?:eml|txt)");
    private static final Pattern MBOX_NAME = Pattern.compile("(?i).+\\.mbo?x");
    private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)\\.(?:mbo?x|eml|txt)$");
    private static final int MAX_NAMES_SAMPLED = 10;

    private MailFolders() {}

    static boolean isProgramsFile(File file) {
        return PROGRAMS_FILE.matcher(file.getName()).matches() && file.isFile();
    }

    /** Copies often lack the empty ones of a Maildir's three folders, but a {@code new} alone may be anyone's. */
    static boolean isMaildir(File folder) {
        if (new File(folder, "cur").isDirectory()) {
            return true;
        }
        File unseen = new File(folder, "new");
        return unseen.isDirectory()
                && (new File(folder, "tmp").isDirectory()
                        || absolute(folder).getName().startsWith(".")
                        || holdsMaildirNames(unseen));
    }

    private static boolean holdsMaildirNames(File folder) {
        try (Stream<Path> files = Files.list(folder.toPath())) {
            return files.limit(MAX_NAMES_SAMPLED)
                    .anyMatch(file ->
                            MAILDIR_NAME.matcher(file.getFileName().toString()).matches());
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            return false; // The walk comes to this folder next, and reports it.
        }
    }

    /** Maildir++ hides its folders, and KMail hides the folders that hold them. */
    static boolean hidesMail(File folder) {
        File[] entries = folder.listFiles();
        return entries != null && (isMaildir(folder) || Stream.of(entries).anyMatch(MailFolders::isMaildir));
    }

    /** Whether this is the {@code cur} or {@code new} of a Maildir. */
    static boolean isTray(File folder) {
        return absolute(folder).getName().matches("cur|new") && isMaildir(parent(folder));
    }

    static String nameOfTray(File tray) {
        return parent(tray).getName().replaceFirst("^\\.", "");
    }

    /** The folder that a mail program would show for a file outside a Maildir. */
    static String nameOf(File file, boolean isMbox, boolean holdsSeveral) {
        String name = file.getName();
        if (name.equals("mbox") || name.endsWith(".emlx")) {
            // Apple Mail has Inbox.mbox/mbox and Inbox.mbox/ID/Data/Messages/1.emlx.
            for (File above = parent(file); above != null; above = above.getParentFile()) {
                if (MBOX_NAME.matcher(above.getName()).matches()) {
                    return withoutExtension(above);
                }
            }
        }
        boolean isFolder = holdsSeveral
                || MBOX_NAME.matcher(name).matches()
                || (isMbox && !ONE_MAILS_NAME.matcher(name).matches());
        return isFolder ? withoutExtension(file) : parent(file).getName();
    }

    private static String withoutExtension(File file) {
        return EXTENSION.matcher(file.getName()).replaceFirst("");
    }

    static File parent(File file) {
        return absolute(new File(file, ".."));
    }

    private static File absolute(File file) {
        try {
            return file.toPath().toAbsolutePath().normalize().toFile();
        } catch (InvalidPathException e) {
            return file; // Opening it fails too, and is reported.
        }
    }
}
