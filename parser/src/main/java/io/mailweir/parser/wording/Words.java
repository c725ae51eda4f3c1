package io.mailweir.parser.wording;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Splits a text into the words that phrases are compared by. Letter case, accents, punctuation, numbers, addresses and
 * filler words are dropped, so that one phrase covers its many spellings.
 */
final class Words {
    /** Stands where a sentence ends. No phrase matches across it. */
    static final String STOP = ".";

    private static final Set<String> FILLERS =
            Set.of("a", "an", "the", "is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "s");

    private final String text;
    private final List<String> words = new ArrayList<>();

    private Words(String text) {
        this.text = text;
    }

    static List<String> of(String text) {
        var splitter = new Words(fold(text));
        splitter.split();
        return splitter.words;
    }

    /** Whether a word stands for a site or an IP address. */
    static boolean isName(String word) {
        return word.equals("ip") || word.indexOf('.') > 0;
    }

    /** Whether it is a word of a language, and not a name, an id or the end of a sentence. */
    static boolean isOrdinary(String word) {
        return !isName(word) && word.chars().allMatch(Character::isLetter);
    }

    private static String fold(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0x7f) {
                var folded = new StringBuilder(text.length());
                Normalizer.normalize(text, Normalizer.Form.NFKD)
                        .chars()
                        .filter(c -> c < 0x300 || c > 0x36f)
                        .forEach(c -> folded.append(plainForm((char) c)));
                return folded.toString();
            }
        }
        return text;
    }

    /** Unicode does not decompose these. */
    private static char plainForm(char c) {
        return switch (c) {
            case '’' -> '\'';
            case 'ı' -> 'i';
            case 'ł', 'Ł' -> 'l';
            case 'ø', 'Ø' -> 'o';
            default -> c;
        };
    }

    /** Takes the text in runs that could be one address, host name or URL. */
    private void split() {
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            int end = at + 1;
            if (isUnspaced(c)) {
                words.add(String.valueOf(c));
            } else if (isSpaced(c)) {
                while (end < text.length() && continuesRun(end)) {
                    end++;
                }
                end = addRun(at, end);
            } else if (endsSentence(at) && (words.isEmpty() || !words.getLast().equals(STOP))) {
                words.add(STOP);
            }
            at = end;
        }
    }

    private boolean continuesRun(int at) {
        char c = text.charAt(at);
        return isSpaced(c) || (".@-_+='".indexOf(c) >= 0 && at + 1 < text.length() && isSpaced(text.charAt(at + 1)));
    }

    private boolean endsSentence(int at) {
        return switch (text.charAt(at)) {
            case '!', '。' -> true;
            // Sendmail's "ann@example.org... User unknown" is one sentence.
            case '.' -> !text.startsWith(".", at - 1) && !text.startsWith(".", at + 1);
            // A server's reply follows, as in "host mx.example.org: 550 Unknown user".
            case ':' -> text.startsWith(" 5", at + 1) || text.startsWith(" 4", at + 1);
            case '-' -> text.startsWith("---", at);
            default -> false;
        };
    }

    private int addRun(int start, int end) {
        String run = text.substring(start, end).toLowerCase(Locale.ROOT);
        if (isPlain(run) && !text.startsWith("://", end)) {
            addWord(run);
            return end;
        }
        run = run.replace("e-mail", "email");
        if (text.startsWith("://", end)) {
            return addUrl(end + 3);
        }
        if (run.indexOf('@') >= 0) {
            return end;
        }
        if (run.indexOf('.') >= 0) {
            addDotted(run);
            return end;
        }
        int from = 0;
        for (int i = 0; i <= run.length(); i++) {
            if (i == run.length() || "-_+=".indexOf(run.charAt(i)) >= 0) {
                addWord(run.substring(from, i));
                from = i + 1;
            }
        }
        return end;
    }

    /** Of a URL only the site counts: its path may hold any word. */
    private int addUrl(int hostStart) {
        int end = hostStart;
        while (end < text.length() && continuesRun(end)) {
            end++;
        }
        addDotted(text.substring(hostStart, end).toLowerCase(Locale.ROOT));
        while (end < text.length() && text.charAt(end) > ' ' && text.charAt(end) < 0x7f) {
            end++;
        }
        return end;
    }

    /** An IP address is the word "ip", a host is its site ("spamhaus.org"), and a status code is nothing. */
    private void addDotted(String run) {
        int last = run.lastIndexOf('.');
        if (last < 0) {
            return;
        }
        if (!Character.isDigit(run.charAt(last + 1))) {
            words.add(run.substring(run.lastIndexOf('.', last - 1) + 1));
        } else if (run.chars().filter(c -> c == '.').count() == 3) {
            words.add("ip");
        }
    }

    private void addWord(String word) {
        if (word.equals("cannot") || word.equals("can't")) {
            words.add("can");
            words.add("not");
        } else if (word.endsWith("n't")) {
            addWord(word.equals("won't") ? "will" : word.substring(0, word.length() - 3));
            words.add("not");
        } else if (word.indexOf('\'') >= 0) {
            for (String piece : word.split("'", -1)) {
                addWord(piece);
            }
        } else if (!word.isEmpty() && !Character.isDigit(word.charAt(0)) && !FILLERS.contains(word)) {
            words.add(word);
        }
    }

    /** Whether a run in lower case has no punctuation in it. */
    private static boolean isPlain(String run) {
        for (int i = 0; i < run.length(); i++) {
            char c = run.charAt(i);
            if (c < 'a' && (c < '0' || c > '9')) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSpaced(char c) {
        return c < 0x80
                ? (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')
                : Character.isLetterOrDigit(c) && !isUnspaced(c);
    }

    /** Chinese, Japanese, Korean and Thai are compared character by character. */
    private static boolean isUnspaced(char c) {
        return c >= 0x0e00 && (c <= 0x0e7f || (c >= 0x1100 && c <= 0x11ff) || (c >= 0x3040 && c <= 0xd7ff));
    }
}
