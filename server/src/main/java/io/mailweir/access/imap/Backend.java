package io.mailweir.access.imap;

import io.mailweir.core.Batches;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.ReadTransaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.core.threads.Pool;
import io.mailweir.core.token.Tokens;
import io.mailweir.process.accept.Acceptance;
import io.mailweir.process.facts.Flags;
import io.mailweir.process.facts.Shelf;
import io.mailweir.process.view.MessageReader;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the service that sessions work with.
 *
 * @param computing where mail is scanned and searched
 */
public record Backend(
        Database database,
        Tokens tokens,
        Acceptance acceptance,
        Commands commands,
        MessageReader messages,
        Views views,
        Pool computing) {
    private static final int MAILS_A_CHANGE = 200;
    private static final int BYTES_A_CHANGE = 4 << 20;

    <T> T read(Function<ReadTransaction, T> work) {
        return database.read(work);
    }

    /** Changes flags in commands of a bounded size, since a round holds the facts of all the mail that it changes. */
    void flag(List<StoredMessage> mails, List<Flags.Flag> set, List<Flags.Flag> clear, @Nullable Shelf shelf)
            throws InterruptedException {
        for (List<StoredMessage> some : Batches.of(mails, MAILS_A_CHANGE, StoredMessage::size, BYTES_A_CHANGE)) {
            apply(
                    Flags.Change.COMMAND,
                    "",
                    new Flags.Change(some.stream().map(StoredMessage::id).toList(), set, clear, shelf));
        }
    }

    /** Returns once it shows in the next read. */
    <C extends Record> void apply(Commands.Type<C> type, String subject, C command) throws InterruptedException {
        if (commands.run(type, subject, command, null) != Commands.Result.APPLIED) {
            throw new Refusal("INUSE", "The change is stored and will show later, since processing is held up");
        }
    }
}
