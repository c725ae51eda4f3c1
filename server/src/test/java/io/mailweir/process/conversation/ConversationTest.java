package io.mailweir.process.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Archive;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Programs;
import io.mailweir.testing.ServiceTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConversationTest extends ServiceTest {
    private String send(String fields) {
        String id = http.ingest("to=help@app.example", Mails.withFields(fields));
        http.awaitIdle();
        return id;
    }

    private String conversationOf(String id) {
        return http.get("/v1/messages/" + id).get("conversation").asString();
    }

    @Test
    void aMailThatLinksTwoConversationsMergesThemUnderTheOlderId() {
        start("");
        String late = send(
                "Message-ID: <c@x>; In-Reply-To: <b@x>; From: cat@x.example; Subject: Re: Plan; Date: 3 Jan 2020 00:00 GMT");
        String root = send(
                "Message-ID: <a@x>; From: Ann@x.example; To: help@app.example; Subject: Plan; Date: 1 Jan 2020 00:00 GMT");
        String older = conversationOf(late);
        String newer = conversationOf(root);
        assertThat(newer).isNotEqualTo(older);

        send(
                "Message-ID: <b@x>; References: <a@x>; From: bob@x.example; Subject: Re: Plan; Date: 2 Jan 2020 00:00 GMT");
        Http.json(http.send("PATCH", "/v1/messages/" + root, "{\"seen\": true}"), 200);
        assertThat(http.get("/v1/conversations/" + newer)).hasToString("""
                {"id":"%s","mailbox":"default","subject":"Plan","message_count":3,"unread_count":2,"personal":true,\
                "participants":["ann@x.example","bob@x.example","cat@x.example","help@app.example"],\
                "first_at":"2020-01-01T00:00:00Z","last_at":"2020-01-03T00:00:00Z"}""".formatted(older));
        assertThat(http.all("/v1/messages?limit=2&conversation=" + newer + "&"))
                .extracting(each -> each.get("conversation").asString())
                .containsExactly(older, older, older);
        JsonNode merge = http.events("conversation.merged").getFirst().get("data");
        assertThat(merge.get("id").asString() + merge.get("merged")).isEqualTo(older + "[\"" + newer + "\"]");
        assertThat(http.events("message.changed"))
                .singleElement()
                .matches(event -> event.at("/data/seen").asBoolean());
    }

    @Test
    void anotherMailboxHasItsOwnConversations() {
        start("[[mailbox]]\nname = 'sales'\naddresses = ['sales@app.example']");
        http.ingest("to=sales@app.example,help@app.example", Mails.withFields("Message-ID: <a@x>"));
        http.awaitIdle();
        assertThat(http.all("/v1/conversations?limit=1&"))
                .extracting(each -> each.get("mailbox").asString())
                .containsExactlyInAnyOrder("sales", "default");
    }

    @Test
    void agreesWithNotmuchOnAShuffledArchive() throws Exception {
        Programs.require(
                Files.isExecutable(Path.of("/usr/bin/notmuch")),
                "the comparison with notmuch: apt-get install notmuch");
        Path maildir = Files.createDirectories(folder.resolve("archive/cur"));
        List<String> archive = Archive.generate(new Random(7), 500);
        start("");
        for (int i = 0; i < archive.size(); i++) {
            Files.writeString(maildir.resolve(i + ":2,"), archive.get(i));
            http.ingest("imported=true", archive.get(i));
        }
        http.awaitIdle();
        Set<Set<String>> ours = Set.copyOf(http.all("/v1/messages?").stream()
                .collect(Collectors.groupingBy(
                        each -> each.get("conversation"),
                        Collectors.mapping(each -> each.get("subject").asString(), Collectors.toSet())))
                .values());

        String config = "--config="
                + Files.writeString(folder.resolve("notmuch"), "[database]\npath=" + maildir.getParent() + "\n");
        Programs.run(List.of("notmuch", config, "new"));
        Set<Set<String>> theirs = new HashSet<>();
        for (String thread : Programs.run(List.of("notmuch", config, "search", "--output=threads", "*"))
                .lines()
                .toList()) {
            theirs.add(Programs.run(List.of("notmuch", config, "search", "--output=files", thread))
                    .lines()
                    .map(file -> Archive.subjectOf(archive.get(Integer.parseInt(file.replaceAll(".*/|:2,", "")))))
                    .collect(Collectors.toSet()));
        }
        assertThat(ours).hasSizeBetween(50, 300).isEqualTo(theirs);
    }

    @Test
    void subscribersHearOfImportedMailOnlyWhereItMergesWhatTheyKnow() {
        start("");
        for (String fields : List.of("Message-ID: <1>", "Message-ID: <2>", "References: <1> <2>")) {
            http.ingest("imported=true", Mails.withFields(fields + "; From: ann@people.example"));
        }
        http.awaitIdle();
        http.mark("ann@people.example", true);
        http.awaitIdle();
        assertThat(http.status("events")).isZero();

        http.ingest("", Mails.withFields("Message-ID: <3>"));
        http.awaitIdle();
        http.ingest("imported=true", Mails.withFields("References: <1> <3>"));
        http.awaitIdle();
        assertThat(http.events("conversation.merged")).hasSize(1);
    }
}
