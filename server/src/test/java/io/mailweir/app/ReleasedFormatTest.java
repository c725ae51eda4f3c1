package io.mailweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.db.Copy;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Dialect;
import io.mailweir.process.folder.Folder;
import io.mailweir.testing.Http;
import io.mailweir.testing.ImapClient;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Rows;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Opens stores that a release has written, where they lie and without a restore. Beside each in {@code stores/} is what that
 * release answered about it. Neither is ever made anew.
 */
class ReleasedFormatTest extends ServiceTest {
    private static final int SEAL_BYTES = 32;

    private InputStream resource(String name) throws IOException {
        return new GZIPInputStream(getClass().getResourceAsStream("/stores/" + name + ".gz"));
    }

    /** The answers that this version corrects on purpose. */
    private List<String> corrected(String fixture) throws IOException {
        try (InputStream list = getClass().getResourceAsStream("/stores/" + fixture + ".corrected.txt")) {
            return list == null
                    ? List.of()
                    : new String(list.readAllBytes(), UTF_8)
                            .lines()
                            .filter(line -> line.startsWith("/"))
                            .toList();
        }
    }

    /** Leaves the test's store as the release left its own, and returns a second copy. */
    private Path layDown(String fixture) throws Exception {
        byte[] backup;
        try (InputStream in = resource(fixture + ".db")) {
            backup = in.readAllBytes();
        }
        Path file = Files.write(folder.resolve("released.db"), Arrays.copyOf(backup, backup.length - SEAL_BYTES));
        if (store == Store.SQLITE) {
            Files.copy(file, Files.createDirectories(config("").dataDir()).resolve("mailweir.db"));
        } else {
            Copy.all(Dialect.sqliteFile(file), config("").store(), (_, _) -> true);
        }
        assertThat(sql("SELECT count(*) FROM mailweir_schema")).isOne();
        long lastStored = sql("SELECT max(stored_at) FROM messages");
        clock.advance(Duration.between(clock.instant(), Instant.EPOCH.plus(lastStored, ChronoUnit.MICROS))
                .plusMinutes(1));
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1", "format-1-in-use"})
    void migratingKeepsEveryCellOfEveryTable(String fixture) throws Exception {
        Connection released = closing(DriverManager.getConnection("jdbc:sqlite:" + layDown(fixture)));

        Database.open(config("").store()).close();

        Map<String, List<Map<String, String>>> before = Rows.of(released);
        Map<String, List<Map<String, String>>> after = Rows.of(connect());
        assertThat(before).hasSizeGreaterThan(40);
        before.forEach((table, rows) -> {
            List<Map<String, String>> migrated = after.get(table);
            migrated.forEach(
                    row -> rows.stream().limit(1).forEach(old -> row.keySet().retainAll(old.keySet())));
            assertThat(migrated).as(table).containsExactlyInAnyOrderElementsOf(rows);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1", "format-1-in-use"})
    void theServiceAnswersAsTheReleaseDid(String fixture) throws Exception {
        layDown(fixture);
        start("imap.listen = '127.0.0.1:0'");
        Http.json(http.send("POST", "/v1/search/rebuild", ""), 202); // a backup leaves the index out
        http.awaitIndexed();

        List<String> differences = new ArrayList<>();
        try (InputStream released = resource(fixture + ".answers.json")) {
            compare(
                    "",
                    JsonMapper.shared().readTree(released),
                    JsonMapper.shared().readTree(answers().toString()),
                    differences);
        }

        assertThat(differences).containsExactlyInAnyOrderElementsOf(corrected(fixture));
    }

    @Test
    void earlierBouncesDisableOnlyWhereTheyWereProvenAndEarlierBansCanBeLifted() throws Exception {
        layDown("format-1-in-use");
        start("");
        http.awaitIdle();

        deliver(Mails.userUnknown("ann@people.example"));
        deliver(Mails.userUnknown("bob@people.example"));
        http.ban("spam@shop.example", false);

        assertThat(http.standing("ann@people.example")).isEqualTo("disabled at 5");
        assertThat(http.standing("bob@people.example")).isEqualTo("unconfirmed at 5");
        assertThat(http.search("hello")).contains("Offer");
        assertThat(sql("SELECT count(*) FROM bounces WHERE address = 'jo@people.example' AND may_disable"))
                .as("an operator had released it")
                .isOne();
    }

    @Test
    void storedMailIsFoundByItsParticipantsAndAnErasedAddressThatCameBackIsHashedAgain() throws Exception {
        layDown("format-1-in-use");
        sql("UPDATE addresses SET disabled_reason = 'erased' WHERE address = 'kim@people.example'");
        start("");
        http.awaitIndexed();

        assertThat(http.get("/v1/addresses/eve@people.example/export")
                        .get("messages")
                        .findValuesAsString("subject"))
                .containsExactly("One", "Two", "Both");
        assertThat(http.address("kim@people.example").get("disabled_reason").asString())
                .isEqualTo("erased");
        assertThat(http.all("/v1/disabled-addresses?").toString())
                .contains("hal@")
                .doesNotContain("kim@");
    }

    /** Everything that the API and IMAP say of the store. */
    private ObjectNode answers() throws IOException {
        ObjectNode answers = JsonMapper.shared().createObjectNode();
        for (String list : List.of(
                "messages",
                "conversations",
                "senders",
                "events",
                "jobs",
                "attempts",
                "tokens",
                "bounces",
                "held-bounces",
                "disabled-addresses",
                "rederivations")) {
            ObjectNode items = answers.putObject(list);
            http.all("/v1/" + list + "?").forEach(item -> items.set(nameOf(item), item));
        }
        for (String id : List.copyOf(answers.get("messages").propertyNames())) {
            ObjectNode message = (ObjectNode) http.get("/v1/messages/" + id);
            for (String part : List.of("raw", "header", "attachments/0")) {
                HttpResponse<byte[]> bytes = http.send("GET", "/v1/messages/" + id + "/" + part, "");
                message.put(part, bytes.statusCode() + " " + DigestUtils.sha256Hex(bytes.body()));
            }
            answers.withObject("messages").set(id, message);
        }
        Stream.of("ann", "bob", "cy", "dee", "eve", "fay", "gil", "hal", "ida", "jo", "kim", "lou")
                .forEach(name -> answers.withObject("addresses").set(name, http.address(name + "@people.example")));
        Stream.of("picture", "hello", "grüße", "from:shop", "kind:bounce")
                .forEach(words -> answers.withObject("search").put(words, String.join(", ", http.search(words))));
        answers.set("breaker", http.get("/v1/breaker"));
        ImapClient imap = closing(ImapClient.signIn(service.endpoint("imap"), "default", Http.ADMIN_TOKEN));
        for (Folder each : Folder.values()) {
            ObjectNode lines = answers.withObject("imap").putObject(each.title());
            lines.put(
                    "status",
                    imap.ok("STATUS " + each.title() + " (UIDVALIDITY)").getFirst());
            imap.ok("EXAMINE " + each.title());
            imap.ok("UID FETCH 1:* (FLAGS INTERNALDATE ENVELOPE)").stream()
                    .filter(line -> line.contains(" FETCH (UID "))
                    .map(line -> line.substring(line.indexOf("UID ")).split(" ", 3))
                    .forEach(words -> lines.put(words[1], words[2]));
        }
        return answers;
    }

    private static String nameOf(JsonNode item) {
        return item.has("id")
                ? item.get("id").asString()
                : item.get("address").asString() + item.path("received_at").asString("");
    }

    private static String withoutTime(String path) {
        return path.replaceFirst("\\d{4}-\\d\\d-[^/]*", "");
    }

    /** An answer may gain fields, and a revision may rise. */
    private static void compare(String path, JsonNode released, JsonNode now, List<String> differences) {
        if (released.isObject() && now.isObject()) {
            released.properties()
                    .forEach(field -> compare(
                            path + "/" + field.getKey(), field.getValue(), now.path(field.getKey()), differences));
            if (path.matches(
                    "/(messages|conversations|events|jobs|bounces|held-bounces|disabled-addresses|imap/[^/]+)")) {
                now.propertyNames().stream()
                        .filter(name -> !released.has(name))
                        .forEach(name -> differences.add(path + "/" + withoutTime(name) + " is new"));
            }
        } else if (released.isArray() && now.isArray() && released.size() == now.size()) {
            for (int i = 0; i < released.size(); i++) {
                compare(path + "/" + i, released.get(i), now.get(i), differences);
            }
        } else if (path.endsWith("/revision") ? now.asLong() < released.asLong() : !released.equals(now)) {
            differences.add(withoutTime(path)
                    + (now.isMissingNode()
                            ? " is gone"
                            : now.isContainer() || now.asString("").length() > 60
                                    ? " differs"
                                    : " = " + now.asString("null")));
        }
    }

    @Override
    protected boolean startsMigrated() {
        return false;
    }
}
