package io.mailweir.access.imap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.mailweir.access.imap.mime.Fields;
import io.mailweir.access.imap.mime.Part;
import io.mailweir.access.imap.syntax.NumberSet;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.access.imap.syntax.SearchKey;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.process.folder.PlacedMail;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.james.mime4j.codec.Base64InputStream;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.codec.DecoderUtil;
import org.apache.james.mime4j.codec.QuotedPrintableInputStream;
import org.apache.james.mime4j.util.CharsetUtil;

/** Answers SEARCH. IMAP looks for any piece of a word, which the index cannot, so it reads the mail that the cheaper keys leave. */
final class Searching {
    private static final Pattern DAY = Pattern.compile("(\\d{1,2})[ -]+([A-Za-z]{3})[a-z]*+[ -]+(\\d{2,4})");
    private static final int MAILS_A_TURN = 20;

    private final Backend backend;
    private final SelectedFolder folder;
    private final IdentityHashMap<SearchKey, NavigableMap<Long, Long>> ranges = new IdentityHashMap<>();

    Searching(Backend backend, SelectedFolder folder) {
        this.backend = backend;
        this.folder = folder;
    }

    void run(Request.Find request, Output out) throws IOException, InterruptedException {
        if (!request.charset().matches("(?i)utf-8|us-ascii")) {
            throw new Refusal("BADCHARSET (UTF-8 US-ASCII)", "Search in UTF-8");
        }
        LongStream.Builder found = LongStream.builder();
        SearchKey key = cheapestFirst(request.key());
        folder.forEachPage(
                candidates(key),
                page -> page.stream()
                        .gather(Gatherers.windowFixed(reads(key) ? MAILS_A_TURN : page.size() + 1))
                        .flatMap(some ->
                                backend
                                        .computing()
                                        .call(() -> some.stream()
                                                .filter(mail -> fits(key, mail))
                                                .toList())
                                        .stream())
                        .forEach(mail -> found.add(
                                request.byUid() ? mail.uid() : folder.uids().upTo(mail.uid()))));
        out.text("* SEARCH");
        for (PrimitiveIterator.OfLong rest = found.build().iterator(); rest.hasNext(); ) {
            out.text(" " + rest.nextLong());
        }
        out.line("");
    }

    private List<NumberSet.Range> candidates(SearchKey key) {
        return key instanceof SearchKey.All(List<SearchKey> keys)
                        && !keys.isEmpty()
                        && keys.getFirst() instanceof SearchKey.Among(Request.Choice choice)
                ? folder.uids().numbers(choice)
                : List.of(new NumberSet.Range(1, folder.uids().size()));
    }

    private static SearchKey cheapestFirst(SearchKey key) {
        return key instanceof SearchKey.All(List<SearchKey> keys)
                ? new SearchKey.All(keys.stream()
                        .sorted(Comparator.comparing(Searching::reads)
                                .thenComparing(each -> !(each instanceof SearchKey.Among)))
                        .toList())
                : key;
    }

    private static boolean reads(SearchKey key) {
        return switch (key) {
            case SearchKey.All all -> all.keys().stream().anyMatch(Searching::reads);
            case SearchKey.Either either -> reads(either.one()) || reads(either.other());
            case SearchKey.Not not -> reads(not.key());
            case SearchKey.Dated dated -> dated.sent();
            case SearchKey.InField _, SearchKey.InText _ -> true;
            case SearchKey.Flagged _, SearchKey.Among _, SearchKey.Sized _ -> false;
        };
    }

    private boolean fits(SearchKey key, PlacedMail mail) {
        try {
            return fits(key, mail, new Content(backend, mail.message()));
        } catch (Bodies.Missing _) {
            return false; // it was deleted meanwhile
        }
    }

    private boolean fits(SearchKey key, PlacedMail mail, Content content) {
        return switch (key) {
            case SearchKey.All all -> all.keys().stream().allMatch(each -> fits(each, mail, content));
            case SearchKey.Either either -> fits(either.one(), mail, content) || fits(either.other(), mail, content);
            case SearchKey.Not not -> !fits(not.key(), mail, content);
            case SearchKey.Flagged flagged ->
                FlagNames.read(List.of(flagged.flag())).stream().anyMatch(mail.flags()::has);
            case SearchKey.Among among -> isAmong(among, folder.uids().upTo(mail.uid()));
            case SearchKey.Sized sized -> Long.signum(Uncheck.get(content::size) - sized.size()) == sized.sign();
            case SearchKey.Dated dated ->
                (dated.sent()
                                ? sentOn(content)
                                : Optional.of(LocalDate.ofInstant(mail.message().receivedAt(), ZoneOffset.UTC)))
                        .filter(day -> Integer.signum(day.compareTo(dated.day())) == dated.sign())
                        .isPresent();
            case SearchKey.InField field -> holds(Uncheck.get(content::header).fields(), field);
            case SearchKey.InText text ->
                Uncheck.get(() -> holds(content.whole(), content, folded(text.text()), text.withHeaders()));
        };
    }

    private boolean isAmong(SearchKey.Among key, long number) {
        Map.Entry<Long, Long> range = ranges.computeIfAbsent(key, _ -> {
                    NavigableMap<Long, Long> lastByFirst = new TreeMap<>();
                    folder.uids().numbers(key.choice()).forEach(each -> lastByFirst.put(each.first(), each.last()));
                    return lastByFirst;
                })
                .floorEntry(number);
        return range != null && number <= range.getValue();
    }

    /** The day as it is written, whatever its zone. RFC 5322 section 4.3 says how to read a short year. */
    private static Optional<LocalDate> sentOn(Content content) {
        Matcher day = DAY.matcher(
                requireNonNullElse(Uncheck.get(content::header).fields().first("Date"), ""));
        try {
            if (!day.find()) {
                return Optional.empty();
            }
            int year = Integer.parseInt(day.group(3));
            return Optional.of(LocalDate.parse(
                    day.group(1) + "-" + day.group(2) + "-"
                            + (year < 50 ? year + 2000 : year < 1000 ? year + 1900 : year),
                    SearchKey.DATE));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    private static boolean holds(Fields header, SearchKey.InField key) {
        return Stream.concat(
                        header.values(key.name()).stream(),
                        key.name().matches("(?i)from|to|b?cc") ? header.addresses(key.name()).stream() : Stream.empty())
                .anyMatch(value -> decoded(value).contains(folded(key.text())));
    }

    private static boolean holds(Part part, Content content, String text, boolean withHeaders) throws IOException {
        if (withHeaders
                && part.fields().all().stream()
                        .anyMatch(field ->
                                decoded(field.text().replace("\r\n", "")).contains(text))) {
            return true;
        }
        for (Part child : part.children()) {
            if (holds(child, content, text, withHeaders)) {
                return true;
            }
        }
        return part.children().isEmpty()
                && part.type().value().matches("(?i)(?:text|message)/.*")
                && holds(body(part, content), text);
    }

    private static Reader body(Part part, Content content) throws IOException {
        InputStream bytes = BoundedInputStream.builder()
                .setInputStream(content.from(part.bodyStart()))
                .setMaxCount(part.end() - part.bodyStart())
                .get();
        Charset charset = CharsetUtil.lookup(part.type().get("charset"));
        return new InputStreamReader(
                switch (part.fields().transferEncoding()) {
                    case "base64" -> new Base64InputStream(bytes);
                    case "quoted-printable" -> new QuotedPrintableInputStream(bytes);
                    default -> bytes;
                },
                charset == null || charset.equals(US_ASCII) ? UTF_8 : charset);
    }

    private static boolean holds(Reader body, String text) throws IOException {
        char[] piece = new char[8_192];
        String window = "";
        for (int count; !window.contains(text) && (count = body.read(piece)) >= 0; ) {
            window = StringUtils.right(window, text.length()) + folded(new String(piece, 0, count));
        }
        return window.contains(text);
    }

    private static String decoded(String value) {
        return folded(
                DecoderUtil.decodeEncodedWords(new String(value.getBytes(ISO_8859_1), UTF_8), DecodeMonitor.SILENT)
                        .replaceAll("[ \t]++", " "));
    }

    private static String folded(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKD).toUpperCase(Locale.ROOT);
    }
}
