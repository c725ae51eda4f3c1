package io.mailweir.parser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.mailweir.api.Mail;
import io.mailweir.api.Recipient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A mail from {@code samples/*.txt}. There {@code ===} gives its name, the first {@code -->} line its kind and the id
 * of the mail that it is about, and each further one a recipient, as {@link #summary} spells them.
 */
record Sample(String name, List<String> expected, String text) {
    static List<Sample> all() {
        return Stream.of("reports", "prose", "people")
                .flatMap(file -> Stream.of(resource("samples/" + file + ".txt").split("(?m)^=== ", -1))
                        .skip(1))
                .map(Sample::parse)
                .toList();
    }

    static String resource(String name) {
        try (InputStream in = Sample.class.getResourceAsStream("/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Sample parse(String section) {
        List<String> lines = section.lines().toList();
        List<String> expected = lines.stream()
                .skip(1)
                .takeWhile(line -> line.startsWith("--> "))
                .map(line -> line.substring(4))
                .toList();
        return new Sample(
                lines.getFirst(), expected, String.join("\n", lines.subList(1 + expected.size(), lines.size())) + "\n");
    }

    static Mail read(String text) {
        return read(text.getBytes(UTF_8));
    }

    static Mail read(byte[] bytes) {
        try {
            return MailReader.read(new ByteArrayInputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> summary(Mail mail) {
        String kind = mail.kind().id() + (mail.originalMessageId() == null ? "" : " about " + mail.originalMessageId());
        return Stream.concat(Stream.of(kind), mail.recipients().stream().map(Sample::summary))
                .toList();
    }

    private static String summary(Recipient recipient) {
        String address = recipient.address() + (recipient.finalAddress() == null ? "" : ">" + recipient.finalAddress());
        return Stream.<Object>of(address, recipient.reason().id(), recipient.status(), recipient.smtpCode())
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .collect(joining(" "));
    }

    @Override
    public String toString() {
        return name;
    }
}
