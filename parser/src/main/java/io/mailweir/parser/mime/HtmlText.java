package io.mailweir.parser.mime;

import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** The words of an HTML body, with a line for each block. */
public final class HtmlText {
    private HtmlText() {}

    public static String of(String html) {
        var text = new StringBuilder();
        HtmlTree tree = HtmlTree.of(html);
        tree.body().traverse((node, _) -> {
            if (node instanceof TextNode words) {
                Element parent = words.parent();
                boolean preformatted = parent != null && parent.tag().preserveWhitespace();
                text.append(preformatted ? words.getWholeText() : words.text());
            } else if (node instanceof Element element && (element.isBlock() || element.nameIs("br"))) {
                text.append(element.nameIs("td") ? " " : element.nameIs("p") ? "\n\n" : "\n");
            }
        });
        return text.append(tree.rest()).toString();
    }
}
