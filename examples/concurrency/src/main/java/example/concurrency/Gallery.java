package example.concurrency;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Shows the samples' code, taken from their source files: on a page, or with {@code --markdown} for the manual. */
public final class Gallery {
    static final List<String> SAMPLES =
            List.of("WaitOnSocket", "ThreadPerConnection", "YieldInLoop", "ContendedLock", "Offload");
    private static final Pattern PARTS = Pattern.compile("(?s)/\\*\\*(.*?)\\*/.*// sample\n(.*?)\\s*// end");

    private Gallery() {}

    /** The form has a sample's name, its first comment and its code. */
    private static String render(Path root, String form, UnaryOperator<String> escape) throws IOException {
        var all = new StringBuilder();
        for (String name : SAMPLES) {
            MatchResult parts = PARTS.matcher(Files.readString(
                            root.resolve("examples/concurrency/src/main/java/example/concurrency/" + name + ".java")))
                    .results()
                    .findFirst()
                    .orElseThrow();
            all.append(form.formatted(
                    name,
                    escape.apply(
                            parts.group(1).replaceAll("\\s*\n\\s*\\*?\\s*", " ").strip()),
                    escape.apply(parts.group(2).stripIndent())));
        }
        return all.toString();
    }

    static String markdown(Path root) throws IOException {
        return render(root, "\n### %s\n\n%s\n\n```java\n%s\n```\n", text -> text);
    }

    static HttpServer serve(Path root) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", exchange -> {
                    byte[] page =
                            ("<!doctype html><meta charset=utf-8><title>Concurrency</title><h1>Concurrency in Mailweir</h1>"
                                            + render(
                                                    root,
                                                    "<h2>%s</h2><p>%s</p><pre>%s</pre>",
                                                    text -> text.replace("&", "&amp;")
                                                            .replace("<", "&lt;")))
                                    .getBytes(UTF_8);
                    try (exchange) {
                        exchange.getResponseHeaders().set("Content-Type", "text/html");
                        exchange.sendResponseHeaders(200, page.length);
                        exchange.getResponseBody().write(page);
                    }
                });
        server.start();
        return server;
    }

    /** Run it from the top of the repository. */
    public static void main(String[] args) throws IOException {
        System.out.print(
                List.of(args).contains("--markdown")
                        ? markdown(Path.of(""))
                        : "Open http://127.0.0.1:"
                                + serve(Path.of("")).getAddress().getPort() + "/\n");
    }
}
