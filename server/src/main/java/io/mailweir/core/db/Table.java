package io.mailweir.core.db;

import java.util.List;

/**
 * What export, erasure and retention mean for one table. The package that owns a table states this beside its SQL, and a test fails
 * for a table that nobody has claimed, or whose claim does not hold.
 *
 * @param erasure empty for a table that holds nothing about any person
 */
public record Table(String name, Export export, Retention retention, List<Erasure> erasure) {
    /** What a person's export has of the table. */
    public enum Export {
        /** Their rows, in the form that the API gives them. */
        INCLUDED,
        /** Nothing: it has nothing about them, or only what follows from the included tables. */
        LEFT_OUT
    }

    /** How long its rows stay when nobody deletes or erases. */
    public enum Retention {
        KEPT,
        /** Retention's limits remove or shorten them. */
        LIMITED,
        /** Its owner removes a row once that has served its purpose. */
        TRANSIENT
    }

    /** One thing that erasing a person does to the table. */
    public sealed interface Erasure {}

    /** Its owner removes the rows that have the id of one of the person's mails in a column. */
    public record GoesWithMail(String column) implements Erasure {}

    /** Its owner removes the rows that have the person's address in a column. */
    public record GoesWithAddress(String column) implements Erasure {}

    /** Its owner takes the person out in some other way, which is told in words. */
    public record ByOwner(String how) implements Erasure {}

    /**
     * A column can quote any address, and {@link Redaction} takes the person's out of it.
     *
     * @param key the columns that identify a row
     */
    public record Quotes(String column, Form form, List<String> key) implements Erasure {
        /** How the column holds the address, which decides how it is taken out. */
        public enum Form {
            TEXT,
            JSON,
            /** The text names the row, so the whole row goes. */
            NAME
        }
    }

    public Table(String name, Export export, Retention retention, Erasure... erasure) {
        this(name, export, retention, List.of(erasure));
    }

    /** A table that holds nothing about any person. */
    public static Table impersonal(String name, Retention retention) {
        return new Table(name, Export.LEFT_OUT, retention);
    }

    /** A table of facts that follow from a mail, whose rows have its id in {@code message_id} and stay as long as it does. */
    public static Table derivedFromMail(String name) {
        return new Table(name, Export.LEFT_OUT, Retention.KEPT, new GoesWithMail("message_id"));
    }

    public static Quotes quotesInText(String column, String... key) {
        return new Quotes(column, Quotes.Form.TEXT, List.of(key));
    }

    public static Quotes quotesInJson(String column, String... key) {
        return new Quotes(column, Quotes.Form.JSON, List.of(key));
    }

    public static Quotes quotesInName(String column, String... key) {
        return new Quotes(column, Quotes.Form.NAME, List.of(key));
    }
}
