package io.mailweir.access.imap.mime;

import java.util.List;
import java.util.Optional;

/**
 * A mail, or a part of one. Places are counted in bytes from the start of the whole mail.
 *
 * @param children the parts of a multipart, or the one mail in a message/rfc822
 */
public record Part(
        Fields fields, Parameterised type, long start, long bodyStart, long end, long lines, List<Part> children) {
    public boolean isMultipart() {
        return is(type, "multipart/");
    }

    public boolean isMail() {
        return type.value().equalsIgnoreCase("message/rfc822") && !children.isEmpty();
    }

    public boolean isText() {
        return is(type, "text/");
    }

    static boolean is(Parameterised type, String prefix) {
        return type.value().regionMatches(true, 0, prefix, 0, prefix.length());
    }

    /** The part of this mail that has a number. A mail that is no multipart is its own part 1. */
    public Optional<Part> find(List<Long> path) {
        Part part = this;
        for (int i = 0; i < path.size(); i++) {
            boolean isWholeMail = i == 0 || part.isMail();
            Part container = i > 0 && part.isMail() ? part.children.getFirst() : part;
            List<Part> numbered =
                    container.isMultipart() ? container.children : isWholeMail ? List.of(container) : List.of();
            if (path.get(i) > numbered.size()) {
                return Optional.empty();
            }
            part = numbered.get(path.get(i).intValue() - 1);
        }
        return Optional.of(part);
    }
}
