package io.mailweir.parser.reply;

import static java.util.stream.Collectors.joining;

import io.mailweir.parser.mime.HtmlTree;
import io.mailweir.parser.reply.Line.Mark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.Evaluator;
import org.jsoup.select.NodeVisitor;
import org.jsoup.select.Selector;

/** The lines that HTML shows, each marked by the elements around it. */
final class HtmlLines implements NodeVisitor {
    private static final Evaluator RULE = selector(Cue.HTML_RULE);
    private static final List<Marker> MARKERS = List.of(
            new Marker(selector(Cue.HTML_QUOTE), Mark.QUOTED),
            new Marker(selector(Cue.HTML_INDENT), Mark.INDENTED),
            new Marker(selector(Cue.HTML_HISTORY), Mark.HISTORY),
            new Marker(selector(Cue.HTML_ATTRIBUTION), Mark.ATTRIBUTION),
            new Marker(selector(Cue.HTML_SIGNATURE), Mark.SIGNATURE));

    private record Marker(Evaluator selector, Mark mark) {}

    private record Scope(Mark mark, boolean preformatted) {}

    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder line = new StringBuilder();
    private final Deque<Scope> outer = new ArrayDeque<>();
    private Scope scope = new Scope(Mark.PLAIN, false);

    private HtmlLines() {}

    static List<Line> of(String html) {
        HtmlTree tree = HtmlTree.of(html);
        var reader = new HtmlLines();
        tree.body().traverse(reader);
        reader.endBlock();
        reader.append(tree.rest());
        reader.endBlock();
        return reader.lines;
    }

    @Override
    public void head(Node node, int depth) {
        if (node instanceof TextNode text) {
            append(text.getWholeText());
        } else if (node instanceof Element element) {
            Mark mark = markOf(element);
            if (element.nameIs("br")) {
                endLine();
            } else if (element.nameIs("td") || element.nameIs("th")) {
                append(" ");
            } else if (isBlock(element) || mark != scope.mark()) {
                endBlock();
            }
            if (!mark.isQuote() && element.is(RULE)) {
                lines.add(Line.of(Mark.RULE, ""));
            }
            outer.push(scope);
            scope = new Scope(
                    mark,
                    scope.preformatted()
                            || element.nameIs("pre")
                            || element.attr("style").contains("pre-wrap"));
        }
    }

    @Override
    public void tail(Node node, int depth) {
        if (node instanceof Element element) {
            Scope around = outer.pop();
            if (isBlock(element) || around.mark() != scope.mark()) {
                endBlock();
            }
            // Outlook's paragraphs have no margin: each is a line, and an empty one is the gap.
            if (element.nameIs("p") && !element.className().contains("Mso")) {
                endLine();
            }
            scope = around;
        }
    }

    /** Nothing inside a quote changes its mark: an earlier mail's signature is quoted like the rest of it. */
    private Mark markOf(Element element) {
        if (!scope.mark().isQuote()) {
            for (Marker marker : MARKERS) {
                if (element.is(marker.selector())) {
                    return marker.mark();
                }
            }
        }
        return scope.mark();
    }

    private void append(String text) {
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\n' && scope.preformatted() && lines.size() < Line.MAX_COUNT) {
                endLine();
            } else if (scope.preformatted() || " \t\n\f\r".indexOf(c) < 0) {
                line.append(c);
            } else if (!line.isEmpty() && line.charAt(line.length() - 1) != ' ') {
                line.append(' ');
            }
        }
    }

    private void endBlock() {
        if (!line.isEmpty()) {
            endLine();
        }
    }

    private void endLine() {
        // A character reference can make the NUL that Mail promises never to return.
        String text = line.toString().replace('\u00A0', ' ').replace("\0", "");
        line.setLength(0);
        if (scope.mark() == Mark.QUOTED) {
            lines.add(Line.of(Mark.QUOTED, "> " + text));
        } else {
            boolean typedQuote = scope.mark() == Mark.PLAIN && PlainLines.isQuoted(text, lines);
            lines.add(Line.of(typedQuote ? Mark.QUOTED : scope.mark(), text));
        }
    }

    private static boolean isBlock(Element element) {
        return element.isBlock() && !element.nameIs("td") && !element.nameIs("th") && !element.nameIs("br");
    }

    private static Evaluator selector(Cue cue) {
        return Selector.evaluatorOf(
                Vocabulary.entries(cue).map(Vocabulary.Entry::phrase).collect(joining(", ")));
    }
}
