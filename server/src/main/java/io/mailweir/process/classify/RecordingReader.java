package io.mailweir.process.classify;

import io.mailweir.api.Fact;
import io.mailweir.api.FactReader;
import io.mailweir.api.Mail;
import io.mailweir.api.SenderMarks;
import io.mailweir.core.derive.Source;
import io.mailweir.core.derive.Trail;
import io.mailweir.process.Address;
import java.util.Optional;
import java.util.Set;

/** Gives an extension what it asks for, and notes each read on its trail. */
record RecordingReader(ExtensionInput input, Trail trail) implements FactReader {

    private static final Source ENVELOPE = Source.common("envelope");

    @Override
    public Mail mail() {
        Mail mail = trail.read(ExtensionInput.MAIL, input.mail());
        input.bans().get().forEach(ban -> trail.read(ban, () -> true));
        return mail;
    }

    @Override
    public <T> Optional<T> fact(Fact<T> fact) {
        return trail.fact(fact.name(), fact.type());
    }

    @Override
    public <T> Optional<T> factOf(String messageId, Fact<T> fact) {
        trail.requireDeclared(fact.name());
        return trail.read(
                ExtensionInput.factOf(input.mailbox(), messageId, fact.name()),
                () -> input.bundleOf().apply(messageId).value(fact.name(), fact.type()));
    }

    @Override
    public SenderMarks sender(String written) {
        Address address = Address.of(written);
        return address.isValid()
                ? trail.read(Senders.source(address), () -> Senders.marks(input.round(), address))
                : SenderMarks.NONE;
    }

    @Override
    public boolean isMailboxAddress(String address) {
        return trail.read(
                ExtensionInput.MAILBOXES, () -> input.isMailboxAddress().test(Address.of(address)));
    }

    @Override
    public Optional<Boolean> isEnvelopeRecipient(String address) {
        Set<Address> recipients = trail.read(ENVELOPE, input.envelope());
        return recipients.isEmpty() ? Optional.empty() : Optional.of(recipients.contains(Address.of(address)));
    }
}
