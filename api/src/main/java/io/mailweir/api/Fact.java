package io.mailweir.api;

/**
 * Names something that can be known about a mail.
 *
 * @param name in snake_case, as the API shows it
 * @param type a string, number, boolean, enum, or a record of those and of lists, which is stored as JSON
 */
public record Fact<T>(String name, Class<T> type) {
    /** What the mail's header says. */
    public static final Fact<Heading> HEADING = new Fact<>("heading", Heading.class);

    /** What the mail is, and whom it reports on. */
    public static final Fact<Verdict> VERDICT = new Fact<>("verdict", Verdict.class);

    /** Whom the mail was written for. */
    public static final Fact<Audience> AUDIENCE = new Fact<>("audience", Audience.class);

    /** Refuses a name that is not snake_case, or longer than 64 characters. */
    public Fact {
        if (!name.matches("[a-z][a-z0-9_]{0,63}")) {
            throw new IllegalArgumentException("\"" + name + "\" is not a name of up to 64 characters in snake_case");
        }
    }
}
