package example.forum;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A user with several addresses, of which the preferred one gets the mail. A real site keeps this in its database. */
final class Account {
    /**
     * One of them.
     *
     * @param revision that of the last event which was applied
     */
    record Email(String address, boolean validated, boolean disabled, long revision) {}

    private final String name;
    private final Map<String, Email> emails = new LinkedHashMap<>();
    private String preferred;
    private boolean owesNotice;

    Account(String name, List<String> validated, List<String> unvalidated) {
        this.name = name;
        this.preferred = validated.getFirst();
        validated.forEach(address -> emails.put(address, new Email(address, true, false, 0)));
        unvalidated.forEach(address -> emails.put(address, new Email(address, false, false, 0)));
    }

    String name() {
        return name;
    }

    synchronized List<Email> emails() {
        return List.copyOf(emails.values());
    }

    synchronized String preferred() {
        return preferred;
    }

    synchronized void prefer(String address) {
        Email email = emails.get(address);
        if (email != null && email.validated()) {
            preferred = address;
        }
    }

    /** The account's status: its preferred address is disabled, and it gets no mail. */
    synchronized boolean isUnreachable() {
        return requireNonNull(emails.get(preferred)).disabled();
    }

    /** Events can come twice, and out of order. */
    synchronized void update(String address, boolean disabled, long revision) {
        Email email = emails.get(address);
        if (email != null && revision > email.revision()) {
            emails.put(address, new Email(address, email.validated(), disabled, revision));
            if (address.equals(preferred) && disabled != email.disabled()) {
                owesNotice = disabled;
            }
        }
    }

    /** Those who have yet to hear that the preferred address is disabled. */
    synchronized List<String> toNotify() {
        return emails.values().stream()
                .filter(email -> owesNotice && email.validated() && !email.disabled())
                .map(Email::address)
                .toList();
    }

    synchronized void noticeSent() {
        owesNotice = false;
    }
}
