package io.mailweir.process.privacy;

import io.mailweir.core.Failure;
import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.derive.Processor;
import io.mailweir.core.events.EventLog;
import io.mailweir.core.jobs.Jobs;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.Forgetting;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.pipeline.Correspondences;
import io.mailweir.process.pipeline.Deletion;
import io.mailweir.process.returnpath.ReturnPaths;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Erases a person in short steps, each of which can be repeated. So one that was cut off is finished by asking again. */
public record Erasure(Database database, Commands commands, Bodies bodies, Correspondences mails) {
    /**
     * What was erased, or would be.
     *
     * @param mentions the mail of others that has the address in its text, and stays
     * @param filesRewritten false where the database's files may hold fragments until its operator has vacuumed it
     */
    public record Report(
            int messages, int returnPaths, int mentions, boolean suppressed, boolean dryRun, boolean filesRewritten) {}

    /** The step that removes what a round owns. Like every command for many things, it is not kept. */
    record Erase(String address, boolean suppress) {
        static final Commands.Type<Erase> COMMAND = new Commands.Type<>("erase", Erase.class);
    }

    private static final int MAILS_A_COMMAND = 20;
    private static final String PLACEHOLDER = "erased@erased.invalid";

    public static Processor processor() {
        return Commands.processor(
                Erase.COMMAND,
                (round, command) -> round.afterwards(last -> {
                    Address person = Address.of(command.payload().address());
                    Forgetting.address(last, person, command.payload().suppress(), command.receivedAt());
                    Senders.forget(last.snapshot(), person);
                    Commands.forget(last.snapshot(), person.text());
                }));
    }

    /** Throws a {@link Failure} when processing does not get to it. */
    public Report erase(Address person, boolean suppress, boolean dryRun) throws InterruptedException {
        var finder = new PersonsMail(database, mails);
        SortedSet<Long> own = finder.of(person);
        Set<String> serials = ReturnPaths.issuedFor(database, person).keySet();
        int mentions = finder.countMentions(person, own);
        if (dryRun) {
            return new Report(own.size(), serials.size(), mentions, suppress, true, false);
        }

        for (List<Long> some :
                own.stream().gather(Gatherers.windowFixed(MAILS_A_COMMAND)).toList()) {
            apply(Deletion.COMMAND, new Deletion(some, person.text()));
        }
        ReturnPaths.remove(database, serials);
        apply(Erase.COMMAND, new Erase(person.text(), suppress));
        EventLog.erase(database, person.text(), person.mentions(), PLACEHOLDER);
        Jobs.erase(database, person.text(), person.mentions());
        return new Report(own.size(), serials.size(), mentions, suppress, false, wipe(true));
    }

    /** Deletes one mail. Its bounces go with it. */
    public void delete(long messageId) throws InterruptedException {
        apply(Deletion.COMMAND, new Deletion(List.of(messageId), null));
        wipe(false);
    }

    private <C extends Record> void apply(Commands.Type<C> type, C command) throws InterruptedException {
        if (!commands.runAll(type, Stream.of(command))) {
            throw new Failure("it was begun and is not finished, since processing is held up; ask again");
        }
    }

    private boolean wipe(boolean thoroughly) {
        boolean more = true;
        while (more) {
            more = bodies.sweep();
        }
        return database.wipe(thoroughly);
    }
}
