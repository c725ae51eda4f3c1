package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Kind;
import io.mailweir.api.Reason;
import io.mailweir.api.Recipient;
import io.mailweir.api.Verdict;
import io.mailweir.core.derive.Round;
import io.mailweir.core.mailstore.Deliveries;
import io.mailweir.core.mailstore.Delivery;
import io.mailweir.process.Address;
import io.mailweir.process.returnpath.Outgoing;
import io.mailweir.process.returnpath.Tag;
import io.mailweir.process.returnpath.Tie;
import io.mailweir.process.returnpath.Verp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out whom one notice is about. A tag or a VERP address outweighs the addresses in its text. */
final class Attribution {
    /** A sign of whom the outgoing mail was for. A tag that proves nothing names nobody. */
    private record Lead(
            @Nullable Address address,
            Evidence evidence,
            Delivery delivery,
            @Nullable Outgoing mail) {}

    private final Round round;
    private final ReceivedNotice notice;
    private final Verdict verdict;
    private final BounceSettings rules;
    private final List<Delivery> deliveries;
    private final Map<Delivery, Optional<Evidence>> authors = new HashMap<>();

    Attribution(Round round, ReceivedNotice notice, BounceSettings rules) {
        this.round = round;
        this.notice = notice;
        this.verdict = notice.verdict();
        this.rules = rules;
        this.deliveries = Deliveries.ofSame(round.snapshot(), notice.message());
    }

    /** One for each address. */
    List<Bounce> bounces() {
        List<Lead> leads = leads();
        Map<Address, Bounce> bounces = new LinkedHashMap<>();
        boolean forwarded = false;
        for (Lead lead : leads) {
            Address address = lead.address();
            if (address != null) {
                Optional<Recipient> named = named(address);
                forwarded |= named.isEmpty();
                bounces.putIfAbsent(address, bounce(address, lead, named.orElseGet(this::mostTelling)));
            }
        }
        // Where the text does not name the mail's recipient, those whom it names are where the mail was forwarded.
        if (!forwarded) {
            Lead text = textLead(leads);
            for (Recipient recipient : verdict.recipients()) {
                Address address = addressOf(recipient.address());
                if (address.isValid() && !bounces.containsKey(addressOf(recipient.finalAddress()))) {
                    bounces.putIfAbsent(address, bounce(address, text, recipient));
                }
            }
        }
        return List.copyOf(bounces.values());
    }

    /** Those of the envelope, since the same bytes can come to several return paths; or else the header's best. */
    private List<Lead> leads() {
        List<Lead> found = new ArrayList<>();
        deliveries.forEach(delivery -> lead(delivery.recipient(), delivery).ifPresent(found::add));
        Stream.of(
                        notice.heading().recipients().stream(),
                        Stream.ofNullable(verdict.originalSender()),
                        Stream.ofNullable(verdict.originalMessageId()))
                .flatMap(texts -> texts)
                .flatMap(text -> lead(text, deliveries.getFirst()).stream())
                .min(Comparator.comparing(Lead::evidence))
                .filter(best -> found.stream().allMatch(lead -> best.evidence().isBetterThan(lead.evidence())))
                .filter(best -> !wasResent(found, best))
                .ifPresent(found::add);
        found.sort(Comparator.comparing(Lead::evidence));
        boolean signed = found.stream().anyMatch(lead -> lead.evidence().isSigned());
        found.removeIf(lead -> signed && !lead.evidence().isSigned());
        return found;
    }

    /** A list keeps our Message-ID and sends with a VERP address of its own. Its member's bounce is not the list's. */
    private static boolean wasResent(List<Lead> envelope, Lead header) {
        return envelope.stream().anyMatch(lead -> lead.evidence() == Evidence.VERP)
                && envelope.stream()
                        .noneMatch(lead -> lead.address() != null
                                && header.address() != null
                                && Verp.endsIn(lead.address(), header.address()));
    }

    private Optional<Lead> lead(String text, Delivery delivery) {
        return Tie.in(round.snapshot(), text, delivery.receivedAt())
                .filter(tie -> tie.use() != Tag.Use.REPLY && tie.use() != Tag.Use.LINK)
                .map(tie -> lead(tie, delivery))
                .or(() -> Optional.of(text)
                        .filter(_ -> !text.equals(verdict.originalMessageId()))
                        .flatMap(Verp::recipientIn)
                        .map(address -> new Lead(namedAtEndOf(address), Evidence.VERP, delivery, null)));
    }

    /** A provider puts numbers of its own before the recipient, and only the report tells where those end. */
    private Address namedAtEndOf(Address verp) {
        return verdict.recipients().stream()
                .flatMap(each -> Stream.of(addressOf(each.address()), addressOf(each.finalAddress())))
                .filter(named -> named.isValid() && Verp.endsIn(verp, named))
                .max(Comparator.comparingInt(named -> named.text().length()))
                .orElse(verp);
    }

    private Lead lead(Tie tie, Delivery delivery) {
        tie.keep(round);
        Evidence evidence = switch (tie.validity()) {
            case VALID -> tie.use() == Tag.Use.MESSAGE_ID ? Evidence.SIGNED_MESSAGE_ID : Evidence.SIGNED_RETURN_PATH;
            case EXPIRED -> Evidence.EXPIRED_SIGNATURE;
            case UNKNOWN -> Evidence.UNKNOWN_RETURN_PATH;
            case FORGED -> Evidence.WRONG_SIGNATURE;
        };
        Outgoing mail = tie.mail();
        return new Lead(mail == null ? null : mail.recipient(), evidence, delivery, mail);
    }

    private Lead textLead(List<Lead> leads) {
        return leads.stream()
                .filter(lead -> lead.address() == null)
                .findFirst()
                .orElse(new Lead(null, Evidence.TEXT, deliveries.getFirst(), null));
    }

    private Optional<Recipient> named(Address address) {
        return verdict.recipients().stream()
                .filter(each -> addressOf(each.address()).equals(address)
                        || addressOf(each.finalAddress()).equals(address))
                .findFirst();
    }

    private Recipient mostTelling() {
        return verdict.recipients().stream()
                .max(Comparator.comparing(each -> Bounce.scores(each.blame())))
                .or(() -> Optional.ofNullable(verdict.unnamedRecipient()))
                .orElse(new Recipient(null, null, null, null, Reason.UNKNOWN, null, null));
    }

    private Bounce bounce(Address address, Lead lead, Recipient told) {
        Delivery delivery = lead.delivery();
        Outgoing mail = lead.mail();
        Kind kind = verdict.kind();
        boolean probe = mail != null && mail.probe();
        Evidence evidence = evidenceFor(lead);
        Evidence.Trust trust = kind == Kind.COMPLAINT ? Evidence.Trust.SIGNED : rules.trust();
        String target = told.finalAddress() != null ? told.finalAddress() : told.address();
        return new Bounce(
                address,
                notice.message().hash(),
                delivery.receivedAt(),
                notice.message().id(),
                null,
                kind,
                kind == Kind.BOUNCE && Bounce.scores(told.blame()) && !delivery.past() && !probe,
                false,
                new Proof(
                        evidence,
                        !evidence.scoresUnder(trust) && !delivery.past(),
                        evidence.disablesUnder(trust),
                        probe,
                        mail == null ? null : mail.context()),
                new Recipient(
                        address.text(),
                        addressOf(target).equals(address) ? null : target,
                        told.status(),
                        told.smtpCode(),
                        told.reason(),
                        told.diagnostic(),
                        told.rule()));
    }

    /** Who wrote the notice can be better evidence than what ties it to its address. */
    private Evidence evidenceFor(Lead lead) {
        return lead.evidence().isSigned()
                ? lead.evidence()
                : authors.computeIfAbsent(lead.delivery(), this::evidenceOfAuthor)
                        .orElse(lead.evidence());
    }

    private Optional<Evidence> evidenceOfAuthor(Delivery delivery) {
        if (rules.reporters().vouchFor(notice.heading().from(), delivery, notice.mail())) {
            return Optional.of(Evidence.AUTHENTICATED_REPORT);
        }
        boolean isOurs = rules.trust() == Evidence.Trust.CONFIRMED
                && verdict.kind() != Kind.COMPLAINT
                && notice.message().isWhole() // retention removes the returned mail
                && rules.ownServers().wrote(delivery, notice.mail());
        return isOurs ? Optional.of(Evidence.OWN_SERVER) : Optional.empty();
    }

    private static Address addressOf(@Nullable String written) {
        return Address.of(requireNonNullElse(written, ""));
    }
}
