package io.mailweir.parser.notice;

import io.mailweir.parser.mime.Header;
import io.mailweir.parser.wording.Match;
import io.mailweir.parser.wording.Sign;
import io.mailweir.parser.wording.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The recipients that a notice's prose names, and what it says about each. */
final class Mentions {
    /**
     * One recipient.
     *
     * @param passages the text from each line that names it up to the next recipient's
     */
    record Named(String address, @Nullable String finalAddress, List<String> passages) {}

    /** How sure it is that an address in the text is a recipient's, least first. */
    private enum Standing {
        EXCLUDED,
        /** One of ours, but set out as mail systems set out a failure. We may have written to ourselves. */
        OURS_BUT_LISTED,
        IN_PASSING,
        /** In our mail's To or Cc, which hold those who got the mail too. */
        WRITTEN_TO,
        LISTED
    }

    private record Mention(Addresses.Found found, int lineStart, Standing standing, boolean isOriginal) {}

    private static final int LEAD_IN_CHARS = 60;
    private static final int MAX_LINE_CHARS = 500;
    private static final int MAX_CHARS_IN_ALL = 4 << 20;
    private static final int MAX_PASSAGE_CHARS = 4_000;
    private static final Set<String> SYSTEM_NAMES = Set.of("postmaster", "mailer-daemon", "abuse");

    private static final Pattern SUMMARY_LINE = Pattern.compile("\\s*+(?i:to|cc) ?+:");
    private static final Pattern VERDICT_LINE = Pattern.compile("[45]\\d\\d [^\\n]{0,200}?\\.\\.\\. .*+\\n");

    private final String text;
    private final int signatureStart;
    private final Header returned;
    private final Wording wording;
    private final Set<String> notRecipients = new HashSet<>();
    private final Set<String> others = new HashSet<>();
    private final Set<String> writtenTo = new HashSet<>();
    private final Map<String, Named> byAddress = new LinkedHashMap<>();
    private final List<Named> recipients = new ArrayList<>();
    private String introduction;
    private int room = MAX_CHARS_IN_ALL;

    private Mentions(Layout layout, Header header, Wording wording) {
        this.text = layout.text();
        int dashes = text.lastIndexOf("\n-- \n");
        this.signatureStart = dashes < 0 ? text.length() : dashes;
        this.returned = layout.returned();
        this.wording = wording;
        this.introduction = text;
        Stream.of("from", "to", "reply-to").forEach(field -> addAll(notRecipients, header, field));
        Stream.of("from", "sender", "reply-to", "return-path", "message-id")
                .forEach(field -> addAll(notRecipients, returned, field));
        Stream.of("to", "cc").forEach(field -> addAll(writtenTo, returned, field));
    }

    static Mentions in(Layout layout, Header header, Wording wording) {
        var mentions = new Mentions(layout, header, wording);
        mentions.gather(header.all("x-failed-recipients").stream()
                .flatMap(field -> Addresses.of(field).stream())
                .toList());
        return mentions;
    }

    List<Named> recipients() {
        return recipients;
    }

    /**
     * What the notice says about an address: its own passages, then what it says of all. The same long text could
     * otherwise be weighed for each of thousands, so only so much is handed out in all.
     */
    List<String> about(@Nullable String address) {
        Named named = address == null ? null : byAddress.get(Addresses.key(address));
        List<String> passages = new ArrayList<>(named == null || room < 0 ? List.of() : named.passages());
        if ((named != null || recipients.size() <= 1) && room > MAX_CHARS_IN_ALL / 2) {
            passages.add(passage(introduction, 0, introduction.length()));
        }
        passages.forEach(passage -> room -= passage.length());
        return passages;
    }

    private static void addAll(Set<String> keys, Header header, String field) {
        header.all(field).forEach(value -> Addresses.of(value).forEach(address -> keys.add(Addresses.key(address))));
    }

    /** Takes the surest mentions that there are. A mail system's own list of failures is surer than any. */
    private void gather(List<String> declared) {
        List<Mention> mentions = Addresses.in(text).stream().map(this::judge).toList();
        Standing best = mentions.stream()
                .map(Mention::standing)
                .max(Comparator.naturalOrder())
                .orElse(Standing.EXCLUDED);
        Set<String> chosen = new HashSet<>();
        declared.forEach(address -> chosen.add(Addresses.key(address)));
        for (Mention mention : mentions) {
            if (mention.isOriginal()
                    || (declared.isEmpty() && best != Standing.EXCLUDED && mention.standing() == best)) {
                chosen.add(mention.found().key());
            }
        }
        divide(mentions.stream()
                .filter(mention -> chosen.contains(mention.found().key()))
                .toList());
        for (String address : declared.isEmpty() && recipients.isEmpty() ? hintedAt() : declared) {
            if (!byAddress.containsKey(Addresses.key(address))) {
                add(new Named(address, null, new ArrayList<>()));
            }
        }
    }

    private Mention judge(Addresses.Found found) {
        int floor = Math.max(0, found.start() - MAX_LINE_CHARS);
        int lineStart = found.start();
        while (lineStart > floor && text.charAt(lineStart - 1) != '\n') {
            lineStart--;
        }
        String before = text.substring(Math.max(0, found.start() - LEAD_IN_CHARS), found.start());
        String onLine = text.substring(lineStart, found.start());
        boolean headsLine = onLine.chars().noneMatch(Character::isLetter);
        // A list's heading is on the line above, but a blank line ends a sentence that has no colon.
        String joined = before.replace(":\n\n", ":\n");
        String leadIn = joined.substring(joined.lastIndexOf("\n\n") + 1);
        Sign sign = wording.beforeAddress().find(leadIn).stream()
                .filter(match -> match.wordsAfter() == 0)
                .map(Match::meaning)
                .findFirst()
                .orElse(Sign.NOTHING);
        String key = found.key();
        boolean ours = notRecipients.contains(key) || SYSTEM_NAMES.contains(key.substring(0, key.lastIndexOf('@')));
        boolean inUrl = onLine.substring(onLine.lastIndexOf(' ') + 1).contains("://");
        Standing standing;
        if (inUrl || sign == Sign.OTHER) {
            others.add(key);
            standing = Standing.EXCLUDED;
        } else if (ours) {
            boolean listed = headsLine && (text.startsWith(":", found.end()) || text.startsWith(">:", found.end()));
            standing = listed ? Standing.OURS_BUT_LISTED : Standing.EXCLUDED;
        } else if (found.start() > signatureStart || Codes.isAcceptedStep(lineAfter(found))) {
            standing = Standing.IN_PASSING;
        } else if (SUMMARY_LINE.matcher(onLine).lookingAt()) {
            standing = Standing.WRITTEN_TO;
        } else if (headsLine || sign == Sign.RECIPIENT || sign == Sign.ORIGINAL) {
            standing = Standing.LISTED;
        } else if (writtenTo.contains(key)) {
            standing = Standing.WRITTEN_TO;
        } else {
            standing = others.contains(key) ? Standing.EXCLUDED : Standing.IN_PASSING;
        }
        return new Mention(found, lineStart, standing, sign == Sign.ORIGINAL && standing == Standing.LISTED);
    }

    private String lineAfter(Addresses.Found found) {
        return text.substring(found.end(), Math.min(text.length(), found.end() + MAX_LINE_CHARS))
                .lines()
                .skip(1)
                .findFirst()
                .orElse("");
    }

    /** Gives each recipient the text up to the next one. An original address belongs to the mention before it. */
    private void divide(List<Mention> mentions) {
        Named current = null;
        int from = 0;
        int lastLine = 0;
        for (Mention mention : mentions) {
            String address = mention.found().address();
            Named known = byAddress.get(mention.found().key());
            boolean same = current != null && known != null && current.address().equals(known.address());
            if (current != null
                    && !same
                    && mention.isOriginal()
                    && current.finalAddress() == null
                    && current.address().equals(recipients.getLast().address())) {
                recipients.removeLast();
                current = add(new Named(address, current.address(), current.passages()));
            } else if (!same) {
                int start = Math.max(
                        from, current == null ? mention.lineStart() : headingStart(lastLine, mention.lineStart()));
                if (current == null) {
                    introduction = text.substring(0, start);
                } else {
                    current.passages().add(passage(text, from, Math.max(from, endOfVerdict(lastLine, start))));
                }
                from = start;
                current = known != null ? known : add(new Named(address, null, new ArrayList<>()));
            }
            lastLine = mention.lineStart();
        }
        if (current != null) {
            current.passages().add(passage(text, from, text.length()));
        }
    }

    /** A paragraph that ends in a colon speaks of the address below it, not of the one above. */
    private int headingStart(int lastLine, int lineStart) {
        int floor = Math.max(lastLine, lineStart - MAX_LINE_CHARS);
        String above = text.substring(Math.min(floor, lineStart), lineStart).stripTrailing();
        int blank = above.lastIndexOf("\n\n");
        return above.endsWith(":") && blank >= 0 ? floor + blank : lineStart;
    }

    /** Sendmail's transcript closes each recipient with a line such as "550 ann... User unknown". */
    private int endOfVerdict(int lineStart, int limit) {
        Matcher verdict = VERDICT_LINE.matcher(text).region(Math.min(lineStart, limit), limit);
        return verdict.lookingAt() ? verdict.end() : limit;
    }

    private Named add(Named named) {
        recipients.add(named);
        byAddress.put(Addresses.key(named.address()), named);
        if (named.finalAddress() != null) {
            byAddress.put(Addresses.key(named.finalAddress()), named);
        }
        return named;
    }

    /** Where the notice names a user or a host but no address, the returned mail's recipients may complete it. */
    private List<String> hintedAt() {
        Set<String> words = new HashSet<>();
        for (String word : Addresses.key(text).split("[^\\p{L}\\d._-]++", -1)) {
            words.add(word.replaceFirst("\\.++$", ""));
        }
        return Stream.of("to", "cc")
                .flatMap(field -> Addresses.of(returned.first(field)).stream())
                .filter(address -> {
                    String key = Addresses.key(address);
                    int at = key.lastIndexOf('@');
                    return !notRecipients.contains(key)
                            && (words.contains(key.substring(0, at)) || words.contains(key.substring(at + 1)));
                })
                .toList();
    }

    private static String passage(String text, int from, int to) {
        return text.substring(from, Math.min(to, from + MAX_PASSAGE_CHARS));
    }
}
