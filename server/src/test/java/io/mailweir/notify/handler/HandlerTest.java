package io.mailweir.notify.handler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mailweir.api.Event;
import io.mailweir.api.Fact;
import io.mailweir.api.Handler;
import io.mailweir.api.Message;
import io.mailweir.testing.Eventually;
import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HandlerTest extends ServiceTest {
    private record Named(String name, Handler body) implements Handler {
        @Override
        public void handle(Event event) throws Exception {
            body.handle(event);
        }
    }

    private String deadLetterOf(String name) {
        Eventually.holds(
                () -> assertThat(http.all("/v1/jobs?state=dead&").toString()).contains("subscriber:" + name));
        return http.all("/v1/jobs?state=dead&").stream()
                .filter(job -> job.get("queue").asString().endsWith(name))
                .findFirst()
                .orElseThrow()
                .get("last_error")
                .asString();
    }

    @Test
    void oneThatThrowsOrHangsStopsNoOther() {
        List<String> heard = new CopyOnWriteArrayList<>();
        List<String> attempts = new CopyOnWriteArrayList<>();
        var interrupted = new Semaphore(0);
        handlers.add(new Named("throws", event -> {
            attempts.add(event.id());
            throw new NoClassDefFoundError("a/Library");
        }));
        handlers.add(new Named("hangs", _ -> {
            try {
                new CountDownLatch(1).await();
            } finally {
                interrupted.release();
            }
        }));
        handlers.add(new Named("works", event -> {
            Message message = event.message();
            var file = new ByteArrayOutputStream();
            message.copyAttachment(0, file);
            heard.add(String.join(
                    "|",
                    message.mailbox(),
                    message.mail().replyText(),
                    message.fact(Fact.AUDIENCE).orElseThrow().id(),
                    "" + message.safeToAnswer(),
                    "" + event.data().get("subject"),
                    "" + file.size()));
        }));
        start(
                "[[handler]]\nname = 'throws'\nretries = ['1ms']\n[[handler]]\nname = 'hangs'\ntimeout = '200ms'\nretries = []");
        http.ingest("", Mails.withAttachment("photo.png", 300));

        assertThat(deadLetterOf("throws")).contains("NoClassDefFoundError: a/Library", "HandlerTest.java");
        assertThat(deadLetterOf("hangs")).contains("within 200 ms");
        interrupted.acquireUninterruptibly();
        assertThat(attempts).hasSize(2).containsOnly(attempts.getFirst());
        Eventually.holds(() -> assertThat(heard).containsExactly("default|Here it is.|direct|true|Re: Picture|300"));
    }

    @Test
    void oneThatIgnoresItsTimeoutGetsOnlySoManyThreads() {
        var calls = new AtomicInteger();
        var release = new Semaphore(0);
        handlers.add(new Named("deaf", _ -> {
            calls.incrementAndGet();
            release.acquireUninterruptibly();
        }));
        start("[[handler]]\nname = 'deaf'\nparallel = 1\ntimeout = '50ms'\nretries = [0, 0, 0, 0]");
        http.ingest("", Mails.plain("hello"));

        assertThat(deadLetterOf("deaf")).contains("still run");
        Eventually.holds(() -> assertThat(calls).hasValue(3));
        release.release(3);
    }

    @Test
    void aTableWithoutItsHandlerIsRefused() {
        assertThatThrownBy(() -> start("[[handler]]\nname = 'absent'"))
                .hasMessageContaining("no jar in extensions/ has a handler named absent");
    }
}
