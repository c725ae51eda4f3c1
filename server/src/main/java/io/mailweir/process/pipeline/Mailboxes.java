package io.mailweir.process.pipeline;

import io.mailweir.process.Address;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** Sorts envelope recipients into mailboxes. The first mailbox with a matching address wins. */
public final class Mailboxes {
    /** Takes the mail that matches no other. */
    public static final String DEFAULT = "default";

    /**
     * One {@code [[mailbox]]}.
     *
     * @param addresses patterns in which {@code *} stands for any text
     */
    public record Mailbox(String name, List<Address> addresses) {}

    private final List<Mailbox> mailboxes;

    public Mailboxes(List<Mailbox> mailboxes) {
        this.mailboxes = mailboxes;
    }

    public String of(String recipient) {
        return find(Address.of(recipient)).orElse(DEFAULT);
    }

    /** Whether we take mail for it from strangers. RFC 5321 section 4.5.1 demands that of the postmaster. */
    public boolean isOurs(String recipient) {
        Address address = Address.of(recipient);
        return address.localPart().equals("postmaster") || find(address).isPresent();
    }

    /** An address with a tag, such as {@code bounces+42@}, also matches as the address without it. */
    private Optional<String> find(Address address) {
        int plus = address.localPart().indexOf('+');
        return findExact(address.text())
                .or(() -> plus < 0
                        ? Optional.empty()
                        : findExact(address.text().substring(0, plus) + "@" + address.domain()));
    }

    private Optional<String> findExact(String address) {
        return mailboxes.stream()
                .filter(mailbox -> mailbox.addresses().stream()
                        .anyMatch(pattern -> FilenameUtils.wildcardMatch(address, pattern.text())))
                .map(Mailbox::name)
                .findFirst();
    }
}
