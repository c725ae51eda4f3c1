package io.mailweir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Extension;
import io.mailweir.api.Handler;
import io.mailweir.app.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A test of the whole service, which it runs in this JVM and reaches through its sockets. */
public abstract class ServiceTest extends StoreTest {
    protected Service service;
    protected Http http;
    protected final List<Handler> handlers = new ArrayList<>();

    @Override
    protected boolean startsMigrated() {
        return true;
    }

    /** Starts the service, or starts it again. */
    protected void start(String toml, Extension<?>... extensions) {
        if (service != null) {
            http.close(); // or the service would wait for its idle connection
            service.close();
        }
        service = closing(Service.start(config(toml), clock, List.of(extensions), handlers));
        http = closing(new Http(service.endpoint("http")));
    }

    protected SmtpClient lmtp() throws IOException {
        return closing(SmtpClient.greeted(service.endpoint("lmtp"), "LHLO"));
    }

    /** Delivers a mail by LMTP, waits until it is processed, and returns its id. */
    protected String deliver(String mail) throws IOException {
        return deliver("bounces@app.example", mail);
    }

    protected String deliver(String to, String mail) throws IOException {
        try (SmtpClient client = lmtp()) {
            String reply = client.send("", to, mail);
            assertThat(reply).startsWith("250 ");
            http.awaitIdle();
            return reply.substring(reply.lastIndexOf(' ') + 1);
        }
    }

    /** Posts a mail, waits until it is processed, and returns its id. */
    protected String ingest(String query, String mail) {
        String id = http.ingest(query, mail);
        http.awaitIdle();
        return id;
    }

    /** The same for a mail that arrived some days ago. */
    protected String ingestFromDaysAgo(double days, String mail) {
        return ingest("received_at=" + clock.instant().minusSeconds(Math.round(days * 86_400)), mail);
    }
}
