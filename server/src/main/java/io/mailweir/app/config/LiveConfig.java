package io.mailweir.app.config;

import io.mailweir.core.Failure;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The snapshot of the settings that is in force. A part of the service gets a {@link #view} of its own settings, and reads that once
 * for each round, job, request or mail. Listeners, sources, subscribers, the relay and the store keep the settings that they were started with.
 */
public final class LiveConfig {
    private record Derived<T>(Config from, T value) {}

    private static final Logger LOG = LoggerFactory.getLogger(LiveConfig.class);

    private final Rereading file;
    private volatile Config current;
    private volatile @Nullable String error;

    public LiveConfig(Config first) {
        this.file = first.rereading();
        this.current = first;
    }

    public Config current() {
        return current;
    }

    public synchronized void swap(Config next) {
        current = next;
    }

    /** Something that follows from the settings. It is worked out again only after a swap. */
    @SuppressWarnings("ReferenceEquality") // a snapshot is known by its identity
    public <T> Supplier<T> view(Function<Config, T> derive) {
        Config first = current;
        var latest = new AtomicReference<>(new Derived<>(first, derive.apply(first)));
        return () -> {
            Config now = current;
            return latest.updateAndGet(known -> known.from() == now ? known : new Derived<>(now, derive.apply(now)))
                    .value();
        };
    }

    /** Why the file's settings are not in force. */
    public Optional<String> error() {
        return Optional.ofNullable(error);
    }

    public Loop watcher() {
        return new Loop("settings", new Signal(), Duration.ofSeconds(1), () -> {
            followFile();
            return false;
        });
    }

    /** Takes a changed {@code [priority]} from the file. A file that is wrong leaves the settings as they are. */
    public synchronized void followFile() {
        try {
            file.ifChanged()
                    .map(Config::priority)
                    .filter(next -> !next.equals(current.priority()))
                    .ifPresent(next -> {
                        LOG.info(
                                "[priority] has changed; `mailweir queue reprioritize` applies it to waiting mail too");
                        swap(current.withPriority(next));
                    });
            error = null;
        } catch (Failure e) {
            if (!Objects.equals(error, e.getMessage())) {
                LOG.warn("[priority] stays as it was: {}", e.getMessage());
            }
            error = e.getMessage();
        }
    }
}
