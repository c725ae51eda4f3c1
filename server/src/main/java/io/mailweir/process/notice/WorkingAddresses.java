package io.mailweir.process.notice;

import io.mailweir.api.Heading;
import io.mailweir.api.Kind;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.SignsOfLife;
import io.mailweir.process.facts.Change;
import io.mailweir.process.facts.MessageState;
import io.mailweir.process.facts.Projection;
import io.mailweir.process.returnpath.Outgoing;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link Projection} of messages into {@link SignsOfLife}. */
public final class WorkingAddresses {
    private WorkingAddresses() {}

    public static Consumer<Change> project(Round round, List<Change> batch) {
        SignsOfLife signs = SignsOfLife.of(round);
        return change -> {
            StoredMessage message = change.message();
            MessageState before = change.before();
            MessageState after = change.after();
            if (change.touchesContent()
                    || before == null
                    || after == null
                    || !before.heading().equals(after.heading())) {
                if (before != null) {
                    signs.remove(message.id());
                }
                if (after != null && !after.flags().banned()) {
                    signs.add(message.id(), message.receivedAt(), shownBy(after, change.answered()));
                }
            }
        };
    }

    /** A report of delivery shows that its recipients work, and a person's mail shows that its author does. Either also vouches for the address that our own mail went to. */
    private static List<Address> shownBy(MessageState mail, @Nullable Outgoing answered) {
        Heading heading = mail.heading();
        Kind kind = mail.verdict().kind();
        boolean isByPerson = kind == Kind.MESSAGE && !heading.automatic() && !heading.broadcast();
        if (!isByPerson && kind != Kind.DELIVERED) {
            return List.of();
        }
        Stream<String> named = isByPerson
                ? Stream.ofNullable(heading.from())
                : mail.verdict().recipients().stream().flatMap(each -> Stream.ofNullable(each.address()));
        return Stream.concat(named.map(Address::of), Stream.ofNullable(answered).map(Outgoing::recipient))
                .filter(Address::isValid)
                .distinct()
                .toList();
    }
}
