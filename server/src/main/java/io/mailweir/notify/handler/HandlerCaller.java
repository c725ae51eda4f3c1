package io.mailweir.notify.handler;

import io.mailweir.api.Handler;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.notify.Subscription;
import io.mailweir.notify.Terms;
import io.mailweir.process.view.MessageReader;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Calls one handler on a platform thread, since it may compute for long, and gives up on it at the timeout. */
public final class HandlerCaller implements Subscription.Callback {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerCaller.class);

    private final Handler handler;
    private final Duration timeout;
    private final MessageReader messages;
    private final ThreadFactory threads;

    /** A call that ignores its interruption keeps its thread, and only so many may. */
    private final Semaphore freeThreads;

    public HandlerCaller(Handler handler, Terms terms, MessageReader messages) {
        this.handler = handler;
        this.timeout = terms.timeout();
        this.messages = messages;
        this.threads = Thread.ofPlatform()
                .name("handler-" + terms.name() + "-", 1)
                .daemon()
                .factory();
        this.freeThreads = new Semaphore(2 * terms.policy().parallel() + 1);
    }

    @Override
    public boolean runsUsersCode() {
        return true;
    }

    @Override
    public Outcome call(ObjectNode event) throws InterruptedException {
        if (!freeThreads.tryAcquire()) {
            return new Outcome.Failed("its earlier calls still run after their timeout; a restart ends them");
        }
        var result = new CompletableFuture<Outcome>();
        Thread thread = threads.newThread(() -> {
            Outcome outcome = attempt(event);
            freeThreads.release();
            result.complete(outcome);
        });
        thread.setContextClassLoader(handler.getClass().getClassLoader());
        thread.start();
        try {
            return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return new Outcome.Failed("the handler did not return within " + timeout.toMillis() + " ms");
        } finally {
            thread.interrupt();
        }
    }

    private Outcome attempt(ObjectNode event) {
        try {
            handler.handle(new HandledEvent(event, messages));
            return new Outcome.Done();
        } catch (Throwable e) {
            LOG.debug("{} has thrown", handler.getClass().getName(), e);
            StackTraceElement[] stack = e.getStackTrace();
            return new Outcome.Failed(
                    e.toString().lines().findFirst().orElse("") + (stack.length == 0 ? "" : " at " + stack[0]));
        }
    }
}
