package io.mailweir.example;

import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.api.FactReader;
import io.mailweir.api.Heading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ticket in a mail's subject, or else in that of a mail which it answers, whenever that one arrives. */
public final class Ticket implements Extension<Integer> {
    public static final Fact<Integer> FACT = new Fact<>("ticket", Integer.class);

    @Override
    public Fact<Integer> fact() {
        return FACT;
    }

    @Override
    public List<Fact<?>> reads() {
        return List.of(SubjectTicket.FACT, Fact.HEADING);
    }

    @Override
    public @Nullable Integer derive(FactReader reader) {
        return reader.fact(SubjectTicket.FACT)
                .or(() -> reader.fact(Fact.HEADING).orElse(Heading.EMPTY).references().reversed().stream()
                        .flatMap(id -> reader.factOf(id, SubjectTicket.FACT).stream())
                        .findFirst())
                .orElse(null);
    }
}
