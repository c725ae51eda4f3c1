package io.mailweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import example.forum.Forum;
import io.mailweir.app.config.ConfigFile;
import io.mailweir.client.ApiClient;
import io.mailweir.link.net.Endpoint;
import io.mailweir.testing.Application;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Http;
import io.mailweir.testing.Postfix;
import io.mailweir.testing.Programs;
import io.mailweir.testing.RabbitMq;
import io.mailweir.testing.ServiceTest;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The whole life of an address, with the example site, Postfix and RabbitMQ. A second Mailweir plays the far mail server. */
@Tag("slow")
class StoryTest extends ServiceTest {
    private static final String OLD = "ann@old.example";

    private Service world;
    private Http inboxes;
    private Http site;
    private int worldPort;

    private void openMailboxes(String addresses) {
        if (world != null) {
            world.close();
        }
        world = closing(Service.start(
                ConfigFile.parse(
                        """
data_dir = 'world'
http = {listen = '127.0.0.1:0', admin_token = '%s'}
lmtp.listen = 'off'
smtp.listen = '127.0.0.1:%d'
mailbox = [{name = 'people', addresses = [%s]}]
""".formatted(Http.ADMIN_TOKEN, worldPort, addresses), folder.resolve("world.toml"), Map.of()),
                clock));
        inboxes = closing(new Http(world.endpoint("http")));
    }

    private JsonNode awaitMail(String to, String subject) {
        var found = new AtomicReference<JsonNode>();
        Eventually.holds(() -> found.set(inboxes.events("message.received").stream()
                .map(event -> event.get("data"))
                .filter(mail -> mail.at("/envelope/to/0").asString().equals(to)
                        && mail.get("subject").asString().startsWith(subject))
                .findAny()
                .orElseThrow()));
        return found.get();
    }

    private String page(String path) {
        return new String(site.send("GET", path, "").body(), UTF_8);
    }

    private String click(String path) {
        return site.send("POST", path, "").headers().firstValue("Location").orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sendBounceScoreDisableBannerProbeResetAndMailFlowsAgain(boolean byRabbitMq) throws Exception {
        String broker = byRabbitMq ? RabbitMq.get().url() : null;
        worldPort = Programs.freePort();
        openMailboxes("'*@people.example'");
        var lmtp = new Endpoint.Tcp("127.0.0.1", Programs.freePort());
        var socketmap = new Endpoint.Tcp("127.0.0.1", Programs.freePort());
        Postfix postfix = closing(Postfix.asDocumented(lmtp, world.endpoint("smtp"), socketmap, Map.of()));
        var forum = new Endpoint.Tcp("127.0.0.1", Programs.freePort());
        environment.put("MAILWEIR_LMTP_LISTEN", lmtp.toString());
        start("""
socketmap.listen = '%s'
return_path.address = 'bounces@app.example'
relay.url = 'smtp://%s'
bounces = {threshold = 1, window = '10s', probe_every = '3m'}
subscriber = [{name = 'forum', url = '%s', secret = '%s'}]
""".formatted(
                                socketmap,
                                postfix.smtp(),
                                byRabbitMq
                                        ? "xmlrpc+http://mailweir:" + ApiClient.encode(Application.SECRET) + "@" + forum
                                                + "/rpc"
                                        : "http://" + forum + "/hooks",
                                Application.SECRET)
                + (byRabbitMq ? "rabbitmq.url = '" + broker + "'" : ""));
        closing(new Forum(new Forum.Settings(
                forum.port(),
                URI.create("http://" + service.endpoint("http")),
                http.token("send"),
                Application.SECRET,
                URI.create("smtp://" + postfix.smtp()),
                byRabbitMq ? URI.create(broker) : null)));
        site = closing(new Http(forum));

        for (int score : List.of(1, 2)) {
            clock.advance(Duration.ofSeconds(10));
            assertThat(page("/ann")).doesNotContain("role=\"alert\"");
            assertThat(click("/ann/digest")).endsWith("SENT");
            Eventually.holds(() -> assertThat(http.address(OLD).get("score").asInt())
                    .as(postfix.log())
                    .isEqualTo(score));
        }
        assertThat(http.address(OLD).at("/last_bounce/context/account").asString())
                .isEqualTo("ann");

        awaitMail("ann@people.example", "We cannot reach " + OLD);
        assertThat(page("/ann")).contains("role=\"alert\"");
        assertThat(page("/ann/email")).contains("role=\"alert\"", "No such mailbox here");
        assertThat(page("/bob")).doesNotContain("role=\"alert\"");
        assertThat(click("/ann/digest")).endsWith("SKIPPED");
        assertThat(postfix.log()).doesNotContain("ann@work.example");

        openMailboxes("'*@people.example', '" + OLD + "'");
        clock.advance(Duration.ofMinutes(3));
        JsonNode probe = awaitMail(OLD, "We have stopped");
        if (byRabbitMq) {
            click("/ann/lift");
        } else {
            http.send(
                    null,
                    "POST",
                    probe.get("text").asString().replaceFirst("(?s).*(/enable/\\S+).*", "$1"),
                    HttpRequest.BodyPublishers.noBody());
        }
        Eventually.holds(() -> assertThat(page("/ann")).doesNotContain("role=\"alert\""));

        assertThat(click("/ann/digest")).endsWith("SENT");
        awaitMail(OLD, "Your digest");
    }
}
