package io.mailweir.access.imap.mime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value such as Content-Type's (RFC 2045 section 5.1), without its quotes and comments. Nothing in it is decoded. */
public record Parameterised(String value, List<Map.Entry<String, String>> parameters) {
    private static final Pattern TOKEN = Pattern.compile(
            "\"((?:[^\"\\\\]++|\\\\.)*+)\"?|\\((?:[^()\\\\]++|\\\\.)*+\\)?|(;)|(\\s++)|([^\\s\"(;]++)", Pattern.DOTALL);

    static Parameterised of(String field) {
        List<String> items = new ArrayList<>();
        var item = new StringBuilder();
        boolean spaced = false;
        for (Matcher token = TOKEN.matcher(field); token.find(); ) {
            String text = token.group(1) != null ? AddressList.unescaped(token.group(1)) : token.group(4);
            if (token.group(2) != null) {
                items.add(item.toString());
                item.setLength(0);
            } else if (text != null) {
                boolean joins = item.isEmpty() || item.charAt(item.length() - 1) == '=' || text.startsWith("=");
                item.append(spaced && !joins ? " " : "").append(text);
            }
            spaced = text == null;
        }
        items.add(item.toString());
        return new Parameterised(
                items.getFirst(),
                items.stream()
                        .skip(1)
                        .map(each -> each.split("=", 2))
                        .filter(pair -> pair.length == 2 && !pair[0].isEmpty())
                        .map(pair -> Map.entry(pair[0], pair[1]))
                        .toList());
    }

    public @Nullable String get(String name) {
        return parameters.stream()
                .filter(each -> each.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
