package io.mailweir.process.classify;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.api.SenderMarks;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Inputs;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.process.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The marks that users put on senders. */
public final class Senders {
    /** The command that marks a sender. A null keeps that mark as it is. */
    public record Mark(String address, @Nullable Boolean bulk) {
        public static final Commands.Type<Mark> COMMAND = new Commands.Type<>("mark_sender", Mark.class);
    }

    /** A sender as the API shows it. */
    public record View(String address, @JsonUnwrapped SenderMarks marks) {}

    private Senders() {}

    public static Processor processor() {
        return Commands.processor(Mark.COMMAND, (round, command) -> {
            Address address = Address.of(command.payload().address());
            SenderMarks before = marks(round, address);
            var after = new SenderMarks(requireNonNullElse(command.payload().bulk(), before.bulk()));
            if (!after.equals(before)) {
                Inputs.of(round).set(source(address), after, Origin.LIVE);
            }
        });
    }

    public static View find(Transaction tx, Address address) {
        return new View(address.text(), marks(Round.forReading(tx), address));
    }

    /** Those that were ever marked, in alphabetical order. */
    public static List<View> list(Transaction tx, String after, int limit) {
        return Inputs.list(tx, source(new Address(after)), SenderMarks.class, limit).stream()
                .map(each -> new View(each.getKey(), each.getValue()))
                .toList();
    }

    static SenderMarks marks(Round round, Address address) {
        return Inputs.of(round).get(source(address), SenderMarks.class).orElse(SenderMarks.NONE);
    }

    static Source source(Address address) {
        return new Source("sender", address.text());
    }
}
