package io.mailweir.parser.mime;

import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/**
 * A mail's HTML, parsed in time and memory that grow no faster than its length.
 *
 * @param body the tree, in which formatting elements such as {@code b} are named {@code span}
 * @param rest the plain text of what came after the last tag that the tree had room for
 */
public record HtmlTree(Element body, String rest) {
    /** Mending misplaced tags can take quadratic time. */
    private static final int MAX_TAGS = 20_000;

    /** A parser copies these, attributes and all, into each block after one that left them open. It copies no span. */
    private static final Pattern FORMATTING =
            Pattern.compile("(?i)(</?+)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\\s/>])");

    private static final Pattern LINE_TAG = Pattern.compile("(?i)<(?:br|div|li|p|tr)(?=[\\s/>])[^<>]*+>");
    private static final Pattern TAG = Pattern.compile("<[a-zA-Z/!][^<>]*+>");

    public static HtmlTree of(String html) {
        int end = html.indexOf('<');
        for (int tags = 0; tags < MAX_TAGS && end >= 0; tags++) {
            end = html.indexOf('<', end + 1);
        }
        String start = end < 0 ? html : html.substring(0, end);
        String lines = LINE_TAG.matcher(html.substring(start.length())).replaceAll("\n");
        return new HtmlTree(
                Jsoup.parse(FORMATTING.matcher(start).replaceAll("$1span")).body(),
                end < 0 ? "" : Parser.unescapeEntities(TAG.matcher(lines).replaceAll(" "), false));
    }
}
