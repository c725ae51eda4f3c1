package io.mailweir.parser.wording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table of what mail systems say. The head of {@code wording.txt} explains its notation. */
public final class Wording {
    private static final Pattern STATUS = Pattern.compile("[245x]\\.[0-9x]++\\.[0-9x]++");

    /** The table that comes with the library. */
    public static final Wording TABLE = load();

    private final PhraseTree tree = new PhraseTree();
    private final List<Phrase> statuses = new ArrayList<>();

    private Wording(List<String> lines) {
        String section = "";
        for (String line : lines) {
            if (line.startsWith("[")) {
                section = line.substring(1, line.length() - 1);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                add(section, line);
            }
        }
    }

    private static Wording load() {
        try (InputStream table = requireNonNull(Wording.class.getResourceAsStream("wording.txt"))) {
            return new Wording(new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .map(String::strip)
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The phrases that a text holds, in its order. */
    public List<Match> find(String text) {
        return tree.find(Words.of(text));
    }

    /** The line that speaks of a status code alone. One that names it beats one that covers its class. */
    public @Nullable Phrase forStatus(String status) {
        Phrase best = null;
        for (Phrase phrase : statuses) {
            if (phrase.admits(status)
                    && (best == null || requireNonNull(best.status()).endsWith("x"))) {
                best = phrase;
            }
        }
        return best;
    }

    private void add(String section, String line) {
        Strength strength =
                line.startsWith("!") ? Strength.DECISIVE : line.startsWith("?") ? Strength.HINT : Strength.PLAIN;
        String text = strength == Strength.PLAIN ? line : line.substring(1).strip();
        List<String> codes = new ArrayList<>();
        for (Matcher code = STATUS.matcher(text); code.lookingAt(); code = STATUS.matcher(text)) {
            codes.add(code.group());
            text = text.substring(code.end()).strip();
        }
        if (text.isEmpty()) {
            codes.forEach(code -> statuses.add(new Phrase(section, strength, code, "")));
            return;
        }
        for (String spelling : spellings(text)) {
            tree.add(
                    words(spelling),
                    new Phrase(section, strength, codes.isEmpty() ? null : codes.getFirst(), spelling));
        }
    }

    /** Multiplies out the choices of a line such as "no such (user|mailbox)". */
    private static List<String> spellings(String text) {
        int open = text.indexOf('(');
        if (open < 0) {
            return List.of(text);
        }
        int close = text.indexOf(')', open);
        List<String> rests = spellings(text.substring(close + 1));
        List<String> all = new ArrayList<>();
        for (String choice : text.substring(open + 1, close).split("\\|", -1)) {
            for (String rest : rests) {
                all.add((text.substring(0, open) + choice + rest).replace("  ", " "));
            }
        }
        return all;
    }

    private static List<String> words(String spelling) {
        List<String> words = new ArrayList<>();
        for (String piece : spelling.split(PhraseTree.GAP, -1)) {
            if (!words.isEmpty()) {
                words.add(PhraseTree.GAP);
            }
            words.addAll(Words.of(piece));
        }
        return words;
    }
}
