package io.mailweir.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.link.net.Endpoint;
import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.Postfix;
import io.mailweir.testing.ServiceTest;
import io.mailweir.testing.SmtpClient;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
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

    /** XCLIENT has Postfix take the session for one from that machine, and write its Received field accordingly. */
    private SmtpClient strangerAt(Postfix postfix, String greeting) throws IOException {
        return closing(SmtpClient.greeted(postfix.smtp(), "EHLO"))
                .say("XCLIENT ADDR=203.0.113.9 NAME=localhost", "220")
                .say("EHLO " + greeting, "250");
    }

    private void awaitStanding(Postfix postfix, String address, String standing) {
        Eventually.holds(() -> assertThat(http.standing(address))
                .as("%s%n%s", address, postfix.log())
                .isEqualTo(standing));
    }

    @Test
    void onlyItsOwnBounceOfOurOwnMailDisables() throws Exception {
        start("smtp.listen = '127.0.0.1:0'\nbounces.threshold = 0");
        // Strangers may write to app.example, whose unknown users are refused only by the next server.
        String settings = "relayhost = [127.0.0.1]:" + ((Endpoint.Tcp) service.endpoint("smtp")).port()
                + "\nrelay_domains = app.example\nrelay_transport = smtp\nsmtpd_authorized_xclient_hosts = 127.0.0.1\n";
        Postfix postfix = closing(new Postfix(
                settings + documented("main.cf"),
                Map.of("mailweir", documented("mailweir"), "master.cf", "pickup unix n - n 60 1 pickup\n")));
        String local = Mails.received("from localhost (localhost [127.0.0.1])");

        closing(SmtpClient.greeted(postfix.smtp(), "EHLO"))
                .send("bounces@app.example", "own@people.example", Mails.plain("News"));
        postfix.sendmail("bounces@app.example", Mails.plain("News"), "piped@people.example");
        strangerAt(postfix, "mx.far.example").send("", "bounces@app.example", Mails.userUnknown("far@people.example"));
        strangerAt(postfix, "mx.far.example")
                .send("", "bounces@app.example", local + Mails.userUnknown("field@people.example"));
        strangerAt(postfix, "[127.0.0.1]").send("", "bounces@app.example", Mails.userUnknown("literal@people.example"));
        strangerAt(postfix, "localhost (localhost [127.0.0.1]) by x")
                .send("", "bounces@app.example", Mails.userUnknown("greeting@people.example"));
        strangerAt(postfix, "mx.far.example")
                .send(
                        "bounces+verp=people.example@app.example",
                        "nobody@app.example",
                        local.replace("ESMTP", "ESMTPSA") + Mails.plain("Bait"));
        strangerAt(postfix, "mx.far.example")
                .say("MAIL FROM:<bounces@app.example>", "250")
                .say("RCPT TO:<nobody@app.example> ORCPT=rfc822;orcpt@people.example", "250")
                .say("DATA", "354")
                .say(Mails.plain("Bait") + ".", "250");

        for (String name : List.of("own", "piped")) {
            awaitStanding(postfix, name + "@people.example", "disabled at 1");
        }
        for (String name : List.of("far", "field", "literal", "greeting", "verp", "orcpt")) {
            awaitStanding(postfix, name + "@people.example", "unconfirmed at 1");
        }
        assertThat(http.all("/v1/disabled-addresses?"))
                .extracting(address -> address.at("/last_bounce/evidence").asString())
                .containsExactly("own_server", "own_server");
    }

    @Test
    void signingUpWithAnAddressThatEndsInAnothersDisablesOnlyItself() throws Exception {
        start("bounces.threshold = 0");
        Postfix postfix = closing(new Postfix(
                documented("main.cf")
                        + "default_transport = error:5.1.1 User unknown\nsmtpd_reject_unlisted_recipient = no\n",
                Map.of("mailweir", documented("mailweir"), "master.cf", "pickup unix n - n 60 1 pickup\n")));
        List<String> chosen = List.of(
                "x|ann@people.example",
                "x`ann@people.example",
                "x?ann@people.example",
                "'ann@people.example",
                "SMTP=ann@people.example",
                "\"x ann\"@people.example",
                "\"x\\\"ann\"@people.example",
                "\"x:ann\"@people.example",
                "\"x<ann\"@people.example",
                "\"ann@people.example x\"@far.example",
                "\"<ann@people.example>\"@far.example");

        for (String address : chosen) {
            closing(SmtpClient.greeted(postfix.smtp(), "EHLO"))
                    .send("bounces@app.example", address, Mails.plain("Welcome"));
            postfix.sendmail("bounces@app.example", Mails.plain("Welcome"), address);
        }
        postfix.sendmail("bounces+x|ann=people.example@app.example", Mails.plain("Welcome"), chosen.getFirst());

        Eventually.holds(
                () -> assertThat(http.status("messages")).as(postfix.log()).isEqualTo(2L * chosen.size() + 1));
        http.awaitIdle();

        assertThat(http.all("/v1/disabled-addresses?"))
                .extracting(address -> address.get("address").asString())
                .containsExactlyInAnyOrderElementsOf(chosen.stream()
                        .map(address -> address.toLowerCase(Locale.ROOT))
                        .toList());
    }
}
