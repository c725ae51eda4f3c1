package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.core.db.Transaction;
import io.mailweir.core.derive.Origin;
import io.mailweir.core.derive.Round;
import io.mailweir.core.derive.Source;
import io.mailweir.core.derive.Walks;
import io.mailweir.core.derive.Work;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Messages;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.classify.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Brings the facts of mail that was processed before up to date, within a round. */
record StoredMail(Evaluator evaluator, Consequences consequences) implements Walks.Entities {
    @Override
    public List<Long> after(Transaction tx, long id, int limit) {
        return FactTable.idsAfter(tx, id, limit);
    }

    @Override
    public void update(Round round, long id, Source changed, Origin origin) {
        MessageState state = FactTable.of(round).get(id);
        if (state.flags().banned() && !isFromBannedSender(round, state)) {
            revise(round, state, state.flags().withBan(false), Set.of(changed, Subject.MAIL), origin);
        } else {
            revise(round, state, state.flags(), Set.of(changed), origin);
        }
    }

    @Override
    public Optional<Work> workFor(Transaction tx, long id) {
        return Messages.find(tx, id).map(message -> MailProcessor.again(message, message.storedAt()));
    }

    /** Copies in other mailboxes follow, since they share their bounces. */
    void correct(Round round, KindCorrection correction) {
        for (long id : Messages.withCopies(round.snapshot(), correction.message())) {
            MessageState state = FactTable.of(round).get(id);
            Flags flags = state.flags().withCorrectedKind(correction.kind());
            if (state.facts() == null) {
                FactTable.of(round).put(new MessageState(state.message(), flags, null, false, state.revision()));
            } else {
                revise(round, state, flags, Set.of(Subject.MAIL), Origin.LIVE);
            }
        }
    }

    private static boolean isFromBannedSender(Round round, MessageState state) {
        String from = requireNonNull(state.facts()).heading().from();
        return Senders.isAnyBanned(
                round,
                Senders.of(from, Deliveries.of(round.snapshot(), state.message().id())));
    }

    private void revise(Round round, MessageState state, Flags flags, Set<Source> changed, Origin origin) {
        MailFacts facts = evaluator.update(round, state.message(), flags, requireNonNull(state.facts()), changed);
        if (!facts.bundle().equals(state.bundle()) || !flags.equals(state.flags())) {
            round.causedBy(state.message().id(), () -> consequences.revised(round, state, flags, facts, origin));
        }
    }
}
