package io.mailweir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.api.Event;
import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.api.FactReader;
import io.mailweir.api.Mail;
import io.mailweir.api.Message;
import io.mailweir.api.SenderMarks;
import io.mailweir.parser.BuiltIn;
import io.mailweir.parser.MailReader;
import io.mailweir.parser.Objection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A mailbox in memory for trying extensions and handlers. Each fact is worked out afresh when it is asked for, from the mail and
 * marks that there are by then. What an extension throws reaches the test.
 */
public final class TrialMailbox {
    private final Map<String, Extension<?>> extensions = new HashMap<>();
    private final List<Received> mails = new ArrayList<>();
    private final Set<String> addresses = new HashSet<>();
    private final Map<String, SenderMarks> marks = new HashMap<>();

    /** Has these extensions beside the built-in ones. */
    public TrialMailbox(Extension<?>... added) {
        Stream.concat(BuiltIn.extensions().stream(), Stream.of(added))
                .forEach(each -> extensions.put(each.fact().name(), each));
    }

    /** Adds one of the mailbox's own addresses. */
    public TrialMailbox withAddress(String address) {
        addresses.add(key(address));
        return this;
    }

    public TrialMailbox mark(String sender, SenderMarks senderMarks) {
        marks.put(key(sender), senderMarks);
        return this;
    }

    /** Takes a raw mail, with the recipients of its envelope if it has one. */
    public Received receive(String raw, String... envelopeRecipients) {
        try {
            Mail mail = MailReader.read(new ByteArrayInputStream(raw.getBytes(UTF_8)));
            mails.add(new Received(
                    raw,
                    mail,
                    Stream.of(envelopeRecipients).map(TrialMailbox::key).toList()));
            return mails.getLast();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String key(String address) {
        return address.toLowerCase(Locale.ROOT);
    }

    /** A mail in the mailbox. */
    public final class Received implements Message {
        private final String raw;
        private final Mail mail;
        private final List<String> envelope;

        private Received(String raw, Mail mail, List<String> envelope) {
            this.raw = raw;
            this.mail = mail;
            this.envelope = envelope;
        }

        /** Its {@code message.received}, to hand to a handler. */
        public Event event() {
            return new TrialEvent(this);
        }

        @Override
        public String id() {
            return String.valueOf(mails.indexOf(this) + 1);
        }

        @Override
        public String mailbox() {
            return "default";
        }

        @Override
        public Mail mail() {
            return mail;
        }

        /** Judges this mail alone: no sender is taken to be looping. */
        @Override
        public boolean safeToAnswer() {
            return Objection.to(mail, fact(Fact.AUDIENCE).orElseThrow()).isEmpty();
        }

        @Override
        public void copyAttachment(int index, OutputStream target) throws IOException {
            MailReader.copyAttachment(
                    new ByteArrayInputStream(raw.getBytes(UTF_8)),
                    Objects.checkIndex(index, mail.attachments().size()),
                    target);
        }

        @Override
        public <T> Optional<T> fact(Fact<T> fact) {
            Extension<?> extension = extensions.get(fact.name());
            if (extension == null) {
                throw new IllegalArgumentException("no extension makes the fact " + fact.name());
            }
            return Optional.ofNullable(fact.type().cast(extension.derive(new Reader(this, extension))));
        }
    }

    private final class Reader implements FactReader {
        private final Received subject;
        private final Extension<?> extension;

        Reader(Received subject, Extension<?> extension) {
            this.subject = subject;
            this.extension = extension;
        }

        @Override
        public Mail mail() {
            return subject.mail;
        }

        @Override
        public <T> Optional<T> fact(Fact<T> fact) {
            requireDeclared(fact);
            return subject.fact(fact);
        }

        @Override
        public <T> Optional<T> factOf(String messageId, Fact<T> fact) {
            requireDeclared(fact);
            return mails.stream()
                    .filter(each -> messageId.equals(each.mail.messageId()))
                    .findFirst()
                    .flatMap(each -> each.fact(fact));
        }

        private void requireDeclared(Fact<?> fact) {
            if (!extension.reads().contains(fact)) {
                throw new IllegalStateException(extension.getClass().getName() + " read the fact " + fact.name()
                        + ", which its reads() does not name");
            }
        }

        @Override
        public SenderMarks sender(String address) {
            return marks.getOrDefault(key(address), SenderMarks.NONE);
        }

        @Override
        public boolean isMailboxAddress(String address) {
            return addresses.contains(key(address));
        }

        @Override
        public Optional<Boolean> isEnvelopeRecipient(String address) {
            return subject.envelope.isEmpty() ? Optional.empty() : Optional.of(subject.envelope.contains(key(address)));
        }
    }
}
