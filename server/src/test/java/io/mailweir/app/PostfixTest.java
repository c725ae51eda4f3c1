package io.mailweir.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.core.net.Endpoint;
import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Postfix;
import io.mailweir.testing.ServiceTest;
import io.mailweir.testing.SmtpClient;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PostfixTest extends ServiceTest {
    private String documented(String file) throws IOException {
        return Postfix.documented(file)
                .replace("127.0.0.1:8024", service.endpoint("lmtp").toString());
    }

    @Test
    void postfixFailsToDeliverAndTheApplicationHearsThatTheAddressIsDisabled() throws Exception {
        Application app = closing(new Application());
        // Our own SMTP listener plays the far server: it knows no such recipient.
        start("smtp.listen = '127.0.0.1:0'\nbounces.threshold = 0\n" + app.toml("app")
                + "events = ['address.disabled']");
        String relay = "relayhost = [127.0.0.1]:" + ((Endpoint.Tcp) service.endpoint("smtp")).port() + "\n";
        Postfix postfix =
                closing(new Postfix(relay + documented("main.cf"), Map.of("mailweir", documented("mailweir"))));

        SmtpClient sender = closing(SmtpClient.greeted(postfix.smtp(), "EHLO"));
        String mail = "From: news@app.example\r\nMessage-ID: <news-1@app.example>\r\nSubject: News\r\n\r\nHello.\r\n";
        assertThat(sender.send("bounces+news@app.example", "Gone@people.example", mail))
                .startsWith("250");

        Eventually.holds(() -> assertThat(app.calls()).as(postfix.log()).hasSize(1));
        Application.Call call = app.calls().getFirst();
        call.verify(Application.SECRET);
        assertThat(call.event().at("/data/address").asString()).isEqualTo("gone@people.example");
        assertThat(call.event().at("/data/last_bounce/reason").asString()).isEqualTo("user_unknown");
        JsonNode bounce = http.get(
                "/v1/messages/" + call.event().at("/data/last_bounce/message").asString());
        assertThat(bounce.get("original_message_id").asString()).isEqualTo("news-1@app.example");
        assertThat(bounce.at("/envelope/protocol").asString()).isEqualTo("lmtp");
        assertThat(bounce.at("/envelope/to/0").asString()).isEqualTo("bounces+news@app.example");
    }
}
