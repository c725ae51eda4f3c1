package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.process.Address;
import io.mailweir.process.returnpath.Outgoing;
import io.mailweir.process.returnpath.Verp;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who has to do with a mail, and what it says.
 *
 * @param people the addresses in its header and envelope, those that it reports on, and whom the mail that it answers went to
 * @param senders with their names
 * @param recipients everyone else, with their names
 */
public record Correspondence(
        Kind kind,
        Set<Address> people,
        Set<String> senders,
        Set<String> recipients,
        @Nullable String subject,
        @Nullable String text,
        @Nullable String html) {
    static Correspondence of(
            Kind kind, Mail mail, boolean hasText, List<Delivery> deliveries, @Nullable Outgoing answered) {
        List<Address> from = addresses(Stream.of(
                        Stream.of(mail.from()),
                        mail.replyTo().stream(),
                        deliveries.stream().map(Delivery::sender))
                .flatMap(some -> some));
        List<Address> to = addresses(Stream.of(
                        Stream.ofNullable(answered)
                                .map(outgoing -> outgoing.recipient().text()),
                        deliveries.stream()
                                .flatMap(delivery -> Verp.recipientIn(delivery.recipient()).stream())
                                .map(Address::text),
                        deliveries.stream().map(Delivery::recipient),
                        mail.recipients().stream().flatMap(each -> Stream.of(each.address(), each.finalAddress())),
                        mail.to().stream(),
                        mail.cc().stream())
                .flatMap(some -> some));
        return new Correspondence(
                kind,
                Stream.concat(from.stream(), to.stream()).collect(Collectors.toSet()),
                texts(from, mail, "from", "sender", "resent-from"),
                texts(to, mail, "to", "cc", "bcc", "resent-to", "resent-cc"),
                mail.subject(),
                hasText ? mail.text() : null,
                hasText ? mail.html() : null);
    }

    public boolean involves(Address person) {
        return people.contains(person)
                || Stream.concat(senders.stream(), recipients.stream())
                        .anyMatch(person.mentions().asPredicate());
    }

    private static List<Address> addresses(Stream<? extends @Nullable String> written) {
        return written.map(text -> Address.of(requireNonNullElse(text, "")))
                .filter(Address::isValid)
                .toList();
    }

    private static Set<String> texts(List<Address> addresses, Mail mail, String... fields) {
        return Stream.concat(
                        addresses.stream().map(Address::text),
                        Stream.of(fields).flatMap(field -> mail.headers(field).stream()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
