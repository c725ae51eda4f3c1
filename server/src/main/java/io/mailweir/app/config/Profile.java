package io.mailweir.app.config;

import static java.util.stream.Collectors.joining;

import io.mailweir.api.Term;
import java.util.Map;

/** What {@code init} sets beyond the defaults, for a kind of sender. */
public enum Profile implements Term {
    /** For an application that mails an address most days. */
    DEFAULT(Map.of()),

    /** For an application that mails weekly or monthly. A score outlives the gap between mailings, and a dead address needs no second bounce. */
    NEWSLETTER(Map.of(
            "# [bounces]", "[bounces]",
            "# reset_after = \"7d\"", "reset_after = \"70d\"",
            "# disable_at_once = []",
                    "disable_at_once = [\"user_unknown\", \"user_moved\", \"domain_takes_no_mail\"]"));

    @SuppressWarnings("ImmutableEnumChecker") // Map.of
    private final Map<String, String> lines;

    Profile(Map<String, String> lines) {
        this.lines = lines;
    }

    public String applyTo(String template) {
        return template.lines().map(line -> lines.getOrDefault(line, line)).collect(joining("\n", "", "\n"));
    }
}
