package io.mailweir.access.imap;

import io.mailweir.access.token.Tokens;
import io.mailweir.core.db.Database;
import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.threads.Pool;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.MessageReader;
import java.util.function.Function;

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
    <T> T read(Function<Transaction, T> work) {
        return database.read(work);
    }

    /** Returns once it shows in the next read. */
    <C extends Record> void apply(Commands.Type<C> type, String subject, C command) throws InterruptedException {
        if (commands.run(type, subject, command, null) != Commands.Result.APPLIED) {
            throw new Refusal("INUSE", "The change is stored and will show later, since processing is held up");
        }
    }
}
