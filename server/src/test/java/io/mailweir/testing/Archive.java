package io.mailweir.testing;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes shuffled mail that answers other mail, with missing parents, repeated and absent Message-IDs, and loops. */
public final class Archive {
    public static final List<String> SENDERS =
            List.of("ann@people.example", "bob@people.example", "shop@shop.example", "help@app.example");

    private Archive() {}

    public static List<String> generate(Random random, int count) {
        List<String> mails = new ArrayList<>();
        List<List<String>> ancestries = new ArrayList<>();
        for (int i = 0; mails.size() < count; i++) {
            List<String> references = new ArrayList<>();
            if (i > 0 && random.nextInt(4) > 0) {
                references.addAll(ancestries.get(Math.max(0, i - 1 - random.nextInt(30))));
            }
            if (random.nextInt(30) == 0) {
                references.add(id(i + random.nextInt(3))); // itself, or a mail that may answer it
            }
            String id = id(random.nextInt(30) == 0 ? random.nextInt(i + 1) : i);
            ancestries.add(Stream.concat(references.stream(), Stream.of(id)).toList());
            if (random.nextInt(8) > 0) {
                mails.add(mail(random, i, random.nextInt(20) == 0 ? null : id, references));
            }
        }
        Collections.shuffle(mails, random);
        return mails;
    }

    public static String subjectOf(String mail) {
        return mail.substring("Subject: ".length(), mail.indexOf('\r'));
    }

    private static String id(int number) {
        return "<" + number + "@people.example>";
    }

    private static String mail(Random random, int number, String id, List<String> references) {
        List<String> fields = new ArrayList<>(List.of(
                "Subject: mail " + number,
                "From: " + SENDERS.get(random.nextInt(SENDERS.size())),
                "To: help@app.example"
                        + (random.nextBoolean() ? "" : ", guest" + random.nextInt(9) + "@people.example"),
                "Date: "
                        + Instant.parse("2020-01-01T00:00:00Z")
                                .plusSeconds(60L * number)
                                .atOffset(ZoneOffset.UTC)
                                .format(DateTimeFormatter.RFC_1123_DATE_TIME)));
        if (id != null) {
            fields.add("Message-ID: " + id);
        }
        if (!references.isEmpty()) {
            fields.add(
                    random.nextBoolean()
                            ? "In-Reply-To: " + references.getLast()
                            : "References: " + String.join(" ", references));
        }
        if (random.nextInt(5) == 0) {
            fields.add("List-Id: <talk.people.example>");
        }
        return Mails.withFields(String.join("; ", fields));
    }
}
