package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MailFilesTest {
    private static final String SEPARATOR = "From MAILER-DAEMON Mon Jan  5 09:00:00 2026\n";

    @TempDir
    Path folder;

    private Map<String, String> walk(Path path) {
        Map<String, String> found = new LinkedHashMap<>();
        MailFiles.walk(path.toString(), new MailFiles.Visitor() {
            @Override
            public void mail(String source, MailFiles.Content content) {
                try (InputStream in = content.open()) {
                    found.put(source.replace(folder + "/", ""), new String(in.readAllBytes(), UTF_8));
                } catch (IOException e) {
                    unreadable(source, e);
                }
            }

            @Override
            public void unreadable(String source, IOException error) {
                found.put(source.replace(folder + "/", ""), "unreadable");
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
        assertThat(walk(write("a.EML", SEPARATOR + quoting))).containsExactly(Map.entry("a.EML", SEPARATOR + quoting));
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
            write(name, "Subject: x\n");
        }
        Files.createSymbolicLink(folder.resolve("circle"), folder);
        Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("nowhere"));
        Map<String, String> found = walk(folder);
        assertThat(found.keySet())
                .containsExactly(
                        "a/deep.eml", "b.eml", "dangling", "m/.Sent/cur/4", "m/.Sent/new/5", "m/cur/1:2,S", "m/new/2");
        assertThat(found).containsEntry("dangling", "unreadable");
    }
}
