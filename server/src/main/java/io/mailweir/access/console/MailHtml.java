package io.mailweir.access.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.mailweir.core.Texts;
import io.mailweir.core.threads.Pool;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;

/** Serves a mail's HTML for a frame. It is cleaned, and the policy would stop whatever the cleaning has missed. */
final class MailHtml {
    private static final int MAX_CHARS = 2 << 20;

    private static final Pool CLEANING = new Pool("clean-html", 1);

    private MailHtml() {}

    static void serve(Context http, String html, boolean remoteImages) {
        Safelist allowed = Safelist.relaxed()
                .addTags("center", "font", "hr", "s", "del", "ins", "section", "article", "header", "footer")
                .addAttributes(":all", "style", "dir", "align", "valign", "bgcolor", "width", "height")
                .addAttributes("font", "color", "face", "size")
                .addAttributes("table", "border", "cellpadding", "cellspacing")
                .addEnforcedAttribute("a", "target", "_blank")
                .addEnforcedAttribute("a", "rel", "noopener noreferrer")
                .addProtocols("img", "src", "data");
        if (!remoteImages) {
            allowed.removeProtocols("img", "src", "http", "https");
        }
        Document clean = CLEANING.call(
                () -> new Cleaner(allowed).clean(Jsoup.parse(requireNonNull(Texts.cut(html, MAX_CHARS)))));
        clean.outputSettings().prettyPrint(false);
        http.header(
                        "Content-Security-Policy",
                        "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; base-uri 'none';"
                                + " form-action 'none'; frame-ancestors 'self'; img-src data:"
                                + (remoteImages ? " https: http:" : ""))
                .header("Referrer-Policy", "no-referrer")
                .header("X-DNS-Prefetch-Control", "off")
                .contentType("text/html; charset=utf-8")
                .result(
                        ("<!doctype html><style>body{font:15px/1.5 system-ui,sans-serif;margin:16px;overflow-wrap:break-word}img{max-width:100%}</style>"
                                        + clean.body().html())
                                .getBytes(UTF_8));
    }
}
