package io.mailweir.process.priority;

import io.mailweir.core.Failure;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The priority settings that are in force. They follow the configuration while the service runs. */
public final class Priorities {
    private static final Logger LOG = LoggerFactory.getLogger(Priorities.class);

    private final Supplier<PrioritySettings> configured;
    private volatile PrioritySettings current;
    private volatile @Nullable String error;

    /** The supplier throws a {@link Failure} while the configuration is wrong. */
    public Priorities(PrioritySettings first, Supplier<PrioritySettings> configured) {
        this.current = first;
        this.configured = configured;
    }

    public PrioritySettings current() {
        return current;
    }

    /** Why the configuration is not in force, or null. */
    public @Nullable String error() {
        return error;
    }

    public Loop watcher() {
        return new Loop("priorities", new Signal(), Duration.ofSeconds(1), () -> {
            reload();
            return false;
        });
    }

    /** A wrong configuration leaves the settings as they are. */
    public synchronized void reload() {
        try {
            PrioritySettings next = configured.get();
            if (!next.equals(current)) {
                LOG.info("[priority] has changed; `mailweir queue reprioritize` applies it to waiting mail too");
            }
            current = next;
            error = null;
        } catch (Failure e) {
            if (!Objects.equals(error, e.getMessage())) {
                LOG.warn("[priority] stays as it was: {}", e.getMessage());
            }
            error = e.getMessage();
        }
    }
}
