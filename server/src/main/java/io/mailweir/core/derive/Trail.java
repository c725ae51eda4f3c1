package io.mailweir.core.derive;

import io.mailweir.core.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records what one run of a rule reads. */
public final class Trail {
    /** Thrown by a read of something that was lost or removed. The fact then keeps its last value. */
    public static final class Gone extends Failure {
        public Gone(String message) {
            super(message);
        }
    }

    private static final int MAX_READS = 1_000;

    private final Set<String> declared;
    private final Bundle own;
    private final Set<Source> reads = new LinkedHashSet<>();
    private @Nullable Failure failure;

    Trail(Set<String> declared, Bundle own) {
        this.declared = declared;
        this.own = own;
    }

    /** A fact of the same entity. */
    public <T> Optional<T> fact(String name, Class<T> type) {
        requireDeclared(name);
        return read(Source.fact(name), () -> own.value(name, type));
    }

    public void requireDeclared(String fact) {
        if (!declared.contains(fact)) {
            throw new IllegalStateException("it read the fact " + fact + ", which its reads() does not name");
        }
    }

    public <T> T read(Source source, Supplier<T> fetch) {
        if (reads.size() == MAX_READS && !reads.contains(source)) {
            throw new IllegalStateException("it read more than " + MAX_READS + " things");
        }
        reads.add(source);
        try {
            return fetch.get();
        } catch (Failure e) {
            failure = e;
            throw e;
        }
    }

    List<Source> reads() {
        return List.copyOf(reads);
    }

    /** A failure of the store says nothing about the entity, whether or not the rule has caught it. */
    @Nullable
    Failure failure() {
        return failure;
    }
}
