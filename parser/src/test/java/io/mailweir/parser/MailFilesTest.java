package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MailFilesTest {
    private static final String SEPARATOR = "From MAILER-DAEMON Mon Jan  5 09:00:00 2026\n";

    @TempDir
    Path folder;

    private MailFiles.Content last;

    private Map<String, String> walk(Path path) {
        Map<String, String> found = new LinkedHashMap<>();
        MailFiles.walk(path.toString(), new MailFiles.Visitor() {
            @Override
            public void mail(String source, MailFiles.Content content) {
                last = content;
                try (InputStream in = content.open()) {
                    found.put(source.replace(folder + "/", ""), new String(in.readAllBytes(), UTF_8));
                } catch (IOException e) {
                    unreadable(source, e);
                }
            }

            @Override
            public void unreadable(String source, IOException error) {
                found.put(source.replace(folder + "/", ""), "unreadable: " + error.getMessage());
            }
        });
        return found;
    }

    private Path write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void splitsAnMboxAndUndoesItsEscapes(String lineEnd) throws IOException {
        String large =
                "Subject: 2\n\n" + "x".repeat(4095) + "\n" + "y".repeat(4096) + "\n\n" + "z".repeat(400_000) + "\n";
        String mbox = "\uFEFF" + SEPARATOR + "Subject: 1\n\n>From here\n>>From there\n\nFrom now on, a sentence.\n\n"
                + SEPARATOR + large + "\n";
        assertThat(walk(write("box", mbox.replace("\n", lineEnd))))
                .containsExactly(
                        Map.entry(
                                "box#1",
                                "Subject: 1\n\nFrom here\n>From there\n\nFrom now on, a sentence.\n"
                                        .replace("\n", lineEnd)),
                        Map.entry("box#2", large.replace("\n", lineEnd)));
    }

    @Test
    void aSingleMailKeepsItsPathAndItsBytes() throws IOException {
        String quoting = "Subject: 1\n\n>From here\n\n" + SEPARATOR + "x".repeat(50_000);
        assertThat(walk(write("mail", quoting))).containsExactly(Map.entry("mail", quoting));
        assertThat(walk(write("saved", "\uFEFF\n" + quoting))).containsExactly(Map.entry("saved", quoting));
        String forward = SEPARATOR + "Subject: 1\n\n" + SEPARATOR + "Subject: 2\n";
        assertThat(walk(write("a.EML", forward))).containsExactly(Map.entry("a.EML", forward));
        assertThat(walk(write("box", SEPARATOR + "Subject: 1\n"))).containsExactly(Map.entry("box", "Subject: 1\n"));
    }

    @Test
    void walksFoldersAndMaildirsInOrderAndLeavesOutWhatIsNoMail() throws IOException {
        for (String name : List.of(
                "b.eml",
                "a/deep.eml",
                ".DS_Store",
                "m/cur/1:2,S",
                "m/new/2",
                "m/tmp/3",
                "m/dovecot-uidlist",
                "m/.Sent/cur/4",
                "m/.Sent/new/5")) {
            write(name, name.endsWith("uidlist") ? "3 V1 N2\n" : "Subject: x\n");
        }
        Files.createSymbolicLink(folder.resolve("circle"), folder);
        Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("nowhere"));
        Map<String, String> found = walk(folder);
        assertThat(found.keySet())
                .containsExactly(
                        "a/deep.eml", "b.eml", "dangling", "m/.Sent/cur/4", "m/.Sent/new/5", "m/cur/1:2,S", "m/new/2");
        assertThat(found.get("dangling")).startsWith("unreadable");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SEPARATOR,
                "From MAILER-DAEMON\n",
                "From - \n",
                "From \n",
                "From Ann Smith\n",
                "From ann Mon Jan 5 2026\n",
                "From ann at people.example  Mon Jan  5 09:00:00 2026\n",
                "From - Mo Mär 02 09:00:00 2026\n",
                SEPARATOR + "\n"
            })
    void anMboxIsSplitWhateverItsTopAndItsSeparators(String separator) throws IOException {
        String second = "DKIM-Signature: a;\n b\nSubject: 2\n\nb\n";
        for (String top : List.of("", "\n", "\uFEFF\r\n \n")) {
            assertThat(walk(write("a.txt", top + separator + "Subject: 1\n\na\n\n" + separator + second)))
                    .containsExactly(Map.entry("a.txt#1", "Subject: 1\n\na\n"), Map.entry("a.txt#2", second));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "From Monday at 10:30 until the end of 2026 we are closed.\nSorry",
                "From Monday at 10:30 until the end of 2026 we are closed.\nPhone: 123",
                "From Monday 5 Jan 2026 10:30 until 2027, see\nhttps://shop.example",
                "From Ann\nPS: hello",
                "From my colleague:\nSubject: Lunch",
                SEPARATOR + "is what such a line looks like."
            })
    void aSentenceThatBeginsWithFromSplitsNoMail(String text) throws IOException {
        String mail = "Subject: 1\n\na\n\n" + text + "\n";
        assertThat(walk(write("box", SEPARATOR + mail))).containsExactly(Map.entry("box", mail));
    }

    @ParameterizedTest
    @ValueSource(strings = {SEPARATOR, "From 17@xxx Mon Jan 05 10:00:00 +0100 2026\n"})
    void theSeparatorTellsWhenAMailCame(String separator) throws IOException {
        walk(write("box", "From -\nSubject: 1\n\n" + separator + "Subject: 2\n"));
        assertThat(last.deliveredAt()).isEqualTo(Instant.parse("2026-01-05T09:00:00Z"));
    }

    @Test
    void aMaildirNeedsNoneOfItsEmptyFolders() throws IOException {
        List<String> mails = List.of(
                "a/.Sent/cur/1", "a/cur/2", "a/saved.eml", "b/.Sent/new/3", "c/new/4", "d/.e.directory/f/cur/5");
        for (String name : mails) {
            write(name, "Subject: x\n");
        }
        write("a/tmp/6", "Subject: x\n");
        write("c/tmp/7", "Subject: x\n");
        write("a/maildirsize", "0S\n");
        write("a/.notmuch/xapian/postlist", "index");
        assertThat(walk(folder).keySet()).containsExactlyElementsOf(mails);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Work,                                  1, Work
            Work.mbox,                             2, Work
            Work.mbox/mbox,                        1, Work
            Work.mbox/7F/Data/Messages/1.emlx,     0, Work
            Work/1.emlx,                           0, Work
            Work/17,                               0, Work
            Work/17,                               1, Work
            Work/a.txt,                            0, Work
            Work/a.eml,                            1, Work
            Work/a#1,                              0, Work
            Work/new/a.eml,                        0, new
            Work/new/1767603600.M1.host,           0, Work
            Maildir/.Work/cur/1,                   0, Work
            """)
    void aFolderHasTheNameThatAMailProgramShows(String name, int separators, String expected) throws IOException {
        Path file = write(name, separators == 0 ? "Subject: x\n" : (SEPARATOR + "Subject: x\n\n").repeat(separators));
        for (Path start : List.of(folder, file.getParent(), file.resolveSibling("."), file)) {
            assertThat(walk(start)).isNotEmpty();
            assertThat(last.folder()).isEqualTo(expected);
        }
    }

    @Test
    void whatMailProgramsKeepForThemselvesIsPassedOver() throws IOException {
        String record = SEPARATOR + "Subject: DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA\nX-IMAP: 1 2\n\nx\n\n";
        write("Inbox", record + SEPARATOR + "Subject: 1\n");
        write("Drafts", record);
        write("Trash", "");
        write("Inbox.msf", "// <!-- <mdb:mork:z v=\"1.4\"/> -->");
        write("Sent.mbox/table_of_contents", "abc");
        write("1.emlx", "11    \nSubject: 2\n<?xml version=\"1.0\"?><plist/>");
        assertThat(walk(folder))
                .containsExactly(Map.entry("1.emlx", "Subject: 2\n"), Map.entry("Inbox", "Subject: 1\n"));
    }

    @Test
    void whatCannotBeReadAsItIsComesWithItsCure() throws IOException {
        for (String name : List.of("a.mbox.gz", "m/cur/1")) {
            new GZIPOutputStream(Files.newOutputStream(write(name, ""))).close();
            assertThat(walk(folder).get(name)).contains("gunzip");
        }
        Files.writeString(folder.resolve("a.eml"), "Subject: x\n", UTF_16);
        write("long.emlx", "11\nSubject: 2\n\nmore\n<?xml?>");
        write("short.emlx", "99\nSubject: 2\n");
        Map<String, String> found = walk(folder);
        assertThat(found.get("a.eml")).contains("iconv -f UTF-16");
        assertThat(List.of(found.get("long.emlx"), found.get("short.emlx")))
                .allMatch(text -> text.contains("export it"));
    }
}
