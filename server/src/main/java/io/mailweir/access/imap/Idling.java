package io.mailweir.access.imap;

import io.mailweir.access.imap.syntax.Input;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.core.Failure;
import io.mailweir.core.token.Scope;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** IDLE (RFC 2177). The session's thread waits for DONE, and a second one has the output meanwhile and tells of news. */
final class Idling {
    private static final Logger LOG = LoggerFactory.getLogger(Idling.class);

    private final Backend backend;
    private final Visitor visitor;
    private final @Nullable SelectedFolder folder;
    private final Output out;
    private final Semaphore news = new Semaphore(1);
    private volatile boolean ended;

    Idling(Backend backend, Visitor visitor, @Nullable SelectedFolder folder, Output out) {
        this.backend = backend;
        this.visitor = visitor;
        this.folder = folder;
        this.out = out;
    }

    void until(Input in) throws IOException, InterruptedException {
        out.line("+ Idling").flush();
        Runnable unwatch = folder == null ? () -> {} : backend.views().watch(folder.place(), news);
        Thread teller = Thread.startVirtualThread(this::tell);
        try {
            if (!in.wholeLine().equalsIgnoreCase("DONE")) {
                throw new Input.Malformed("Expected DONE");
            }
        } finally {
            unwatch.run();
            ended = true;
            news.release();
            teller.join();
        }
    }

    /** What it fails to tell, the session does after DONE. */
    private void tell() {
        try {
            for (news.acquire(); !ended && folder != null; news.acquire()) {
                news.drainPermits();
                try {
                    if (ended) {
                        return;
                    }
                    if (!visitor.may(Scope.READ)) {
                        out.line("* BYE The token was revoked").flush();
                        return;
                    }
                    folder.tellNews(true);
                } catch (Failure e) {
                    LOG.debug("an idle session hears its news with the next: {}", e.getMessage());
                }
                out.flush();
            }
        } catch (IOException | InterruptedException e) {
            LOG.debug("an idle session has ended: {}", e.toString());
        }
    }
}
