package io.mailweir.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many reports of 10,000 recipients do not fit the heap together. {@code scripts/bench growth} tries that in full. */
class LargeReportsTest extends ServiceTest {
    @Test
    void aListDoesNotReadTheirRecipients() throws Exception {
        start("");
        String others = IntStream.range(0, 300)
                .mapToObj(
                        "Final-Recipient: rfc822; person%d@people.example\r\nAction: failed\r\nStatus: 5.1.1\r\n\r\n"
                                ::formatted)
                .collect(joining());
        String id = ingest(
                "", Mails.userUnknown("ann@people.example").replace("Final-Recipient", others + "Final-Recipient"));
        http.awaitIndexed();
        assertThat(http.get("/v1/messages/" + id).get("recipients")).hasSize(301);

        sql("UPDATE message_facts SET bundle = 'unreadable'");

        assertThat(http.all("/v1/messages?"))
                .singleElement()
                .asString()
                .contains("\"kind\":\"bounce\"", "Delivery report");
    }
}
