package io.mailweir.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SettingsSwapTest extends ServiceTest {
    @Test
    void theNextMailRoundAndRequestHaveTheNewSettings() throws IOException {
        start("");
        String ours = ingest("", Mails.withFields("From: help@app.example; To: ann@people.example"));
        assertThat(http.refuse("gone@people.example").get("disabled").asBoolean())
                .isFalse();
        assertThat(http.get("/v1/messages/" + ours).get("audience").asString()).isNotEqualTo("from_me");

        service.settings().swap(config("""
            max_message_size = '1kB'
            bounces.threshold = 0
            mailbox = [{name = 'default', addresses = ['help@app.example']}, {name = 'sales', addresses = ['sales@app.example']}]
            """));

        assertThat(http.get("/v1/messages/" + deliver("sales@app.example", Mails.plain("Offer")))
                        .get("mailbox")
                        .asString())
                .isEqualTo("sales");
        assertThat(lmtp().send("", "sales@app.example", Mails.ofSize(2_000))).startsWith("552");
        assertThat(http.refuse("other@people.example").get("disabled").asBoolean())
                .isTrue();
        assertThat(http.address("gone@people.example").get("threshold").asInt()).isZero();
        http.awaitIdle();
        assertThat(http.get("/v1/messages/" + ours).get("audience").asString())
                .as("stored mail follows its mailbox's addresses")
                .isEqualTo("from_me");
    }
}
