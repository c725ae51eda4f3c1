package io.mailweir.process;

import io.mailweir.core.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sorts envelope recipients into mailboxes. The first mailbox with a matching address wins. */
public final class Mailboxes {
    /** Takes the mail that matches no other. */
    public static final String DEFAULT = "default";

    /**
     * One {@code [[mailbox]]}.
     *
     * @param addresses patterns in which {@code *} stands for any text
     */
    public record Mailbox(String name, List<Address> addresses) {
        boolean matches(String address) {
            return addresses.stream().anyMatch(pattern -> Texts.matchesGlob(pattern.text(), address));
        }
    }

    private final List<Mailbox> mailboxes;
    private final List<Address> returnAddresses;

    /** @param returnAddresses what return paths and reply addresses are made from */
    public Mailboxes(List<Mailbox> mailboxes, List<Address> returnAddresses) {
        this.returnAddresses = returnAddresses;
        this.mailboxes = mailboxes;
    }

    public String of(String recipient) {
        return find(Address.of(recipient)).orElse(DEFAULT);
    }

    /** Whether we take mail for it from strangers. RFC 5321 section 4.5.1 demands that of the postmaster. */
    public boolean isOurs(String recipient) {
        Address address = Address.of(recipient);
        return address.localPart().equals("postmaster")
                || isReturnPath(address)
                || find(address).isPresent();
    }

    /** Whether the configuration shows that an address is the operator's. A pattern that fits every address shows nothing. */
    public boolean isOwn(Address address) {
        return isReturnPath(address)
                || tellingPatterns()
                        .anyMatch(pattern ->
                                spellings(address).anyMatch(spelling -> Texts.matchesGlob(pattern.text(), spelling)));
    }

    /** Whether there are mailboxes, and none of them takes every address. */
    public boolean knowsOwnAddresses() {
        long patterns = mailboxes.stream()
                .mapToLong(mailbox -> mailbox.addresses().size())
                .sum();
        return patterns > 0 && tellingPatterns().count() == patterns;
    }

    private Stream<Address> tellingPatterns() {
        return mailboxes.stream()
                .flatMap(mailbox -> mailbox.addresses().stream())
                .filter(pattern -> !pattern.text().matches("\\*(?:@\\*)?"));
    }

    private boolean isReturnPath(Address address) {
        return returnAddresses.stream()
                .anyMatch(base -> address.domain().equals(base.domain())
                        && (address.localPart() + "+").startsWith(base.localPart() + "+"));
    }

    /** Whether an address is one of a mailbox's, also where an earlier mailbox takes its mail. */
    public boolean has(String name, Address address) {
        return mailboxes.stream()
                .anyMatch(mailbox ->
                        mailbox.name().equals(name) && spellings(address).anyMatch(mailbox::matches));
    }

    /** Returns a mailbox's name, and throws an IllegalArgumentException for any other text. */
    public String requireName(String name) {
        if (!addresses().containsKey(name)) {
            throw new IllegalArgumentException("\"" + name + "\" is not one of the mailboxes "
                    + String.join(", ", addresses().keySet()));
        }
        return name;
    }

    /** Whether an address is one of some mailbox's. */
    public boolean has(String recipient) {
        return find(Address.of(recipient)).isPresent();
    }

    /** The patterns of each mailbox by its name, the default one included. */
    public SortedMap<String, List<String>> addresses() {
        SortedMap<String, List<String>> all = new TreeMap<>(Map.of(DEFAULT, List.of()));
        mailboxes.forEach(mailbox -> all.put(
                mailbox.name(), mailbox.addresses().stream().map(Address::text).toList()));
        return all;
    }

    private Optional<String> find(Address address) {
        return spellings(address)
                .flatMap(spelling -> mailboxes.stream().filter(mailbox -> mailbox.matches(spelling)))
                .map(Mailbox::name)
                .findFirst();
    }

    /** An address with a tag, such as {@code bounces+42@}, also matches as the address without it. */
    private static Stream<String> spellings(Address address) {
        int plus = address.localPart().indexOf('+');
        return plus < 0
                ? Stream.of(address.text())
                : Stream.of(address.text(), address.text().substring(0, plus) + "@" + address.domain());
    }
}
