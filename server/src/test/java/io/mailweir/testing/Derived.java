package io.mailweir.testing;

import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.api.FactReader;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** An extension made of a function, which notes the subject of each mail that it runs on. */
public record Derived<T>(
        Fact<T> fact, int version, List<Fact<?>> reads, Function<FactReader, T> function, List<String> ranOn)
        implements Extension<T> {
    public static <T> Derived<T> of(Fact<T> fact, int version, Function<FactReader, T> function, Fact<?>... reads) {
        List<Fact<?>> all =
                Stream.concat(Stream.of(reads), Stream.of(Fact.HEADING)).toList();
        return new Derived<>(fact, version, all, function, new CopyOnWriteArrayList<>());
    }

    @Override
    public T derive(FactReader reader) {
        ranOn.add(reader.fact(Fact.HEADING).orElseThrow().subject());
        return function.apply(reader);
    }

    /** The subjects since the last call. */
    public List<String> takeRuns() {
        List<String> runs = List.copyOf(ranOn);
        ranOn.clear();
        return runs;
    }
}
