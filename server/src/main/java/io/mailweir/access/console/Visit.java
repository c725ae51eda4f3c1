package io.mailweir.access.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.UploadedFile;
import io.mailweir.client.ApiClient;
import io.mailweir.core.BadInput;
import io.mailweir.core.Texts;
import io.mailweir.core.token.Scope;
import io.mailweir.process.lists.ListImport;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** One request to the console, and the API as its visitor may call it. */
record Visit(Context http, TemplateEngine templates, ApiClient api, String secret, List<Scope> scopes) {
    private static final int ROWS = 50;
    private static final int MAX_NOTICE_CHARS = 300;

    /** A field of the form, or else of the query. Empty when there is none. */
    String field(String name) {
        String value = http.method().equals(HandlerType.POST) ? http.formParam(name) : null;
        return requireNonNullElse(value != null ? value : http.queryParam(name), "");
    }

    /** A field as a segment of one of the API's paths. */
    String segment(String name) {
        if (field(name).isBlank() || field(name).strip().matches("\\.+")) {
            throw new BadInput("The address or id is missing.");
        }
        return ApiClient.encode(field(name).strip());
    }

    Optional<HttpRequest.BodyPublisher> file(String name) {
        return Optional.ofNullable(http.uploadedFile(name))
                .filter(file -> file.size() > 0)
                .map((UploadedFile file) -> HttpRequest.BodyPublishers.fromPublisher(
                        HttpRequest.BodyPublishers.ofInputStream(file::content), file.size()));
    }

    Item get(String path) throws IOException {
        return new Item(api.get(path));
    }

    Item post(String path, Object body) throws IOException {
        return new Item(api.post(path, body));
    }

    /** The page of a list that the visit's cursor names. Those fields are passed on as filters. */
    Item list(String path, String... filters) throws IOException {
        return get(path + "?limit=" + ROWS
                + Stream.concat(Stream.of("cursor"), Stream.of(filters))
                        .map(name -> "&" + Links.query(name, field(name)))
                        .filter(pair -> pair.length() > 1)
                        .collect(joining()));
    }

    Frame frame(String title) {
        String name = http.path().replaceFirst("^/console/?", "");
        return new Frame(
                title,
                (name.isEmpty() ? "./" : name) + (http.queryString() == null ? "" : "?" + http.queryString()),
                Cookies.read(http, Cookies.NOTICE).orElse(""),
                csrfToken(),
                scopes);
    }

    private String csrfToken() {
        return DigestUtils.sha256Hex("csrf " + secret);
    }

    boolean hasCsrfToken() {
        try {
            return MessageDigest.isEqual(
                    csrfToken().getBytes(UTF_8),
                    requireNonNullElse(http.formParam("csrf"), "").getBytes(UTF_8));
        } catch (Exception e) { // Javalin is in Kotlin, and throws what it does not declare
            throw new BadInput("The form could not be read. It may have 200 kB of text, and a file of "
                    + (ListImport.MAX_BYTES >> 20) + " MB.");
        }
    }

    void show(String template, String title, Map<String, Object> values) {
        Map<String, Object> all = new HashMap<>(values);
        Frame frame = frame(title);
        all.put("frame", frame);
        var html = new StringOutput();
        templates.render(template + ".jte", all, html);
        if (!frame.notice().isEmpty()) {
            Cookies.write(http, Cookies.NOTICE, "", Duration.ZERO);
        }
        http.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
    }

    void fail(int status, String message) {
        http.status(status);
        show("error", "That did not work", Map.of("message", message));
    }

    /** Passes on one of the API's files, which a browser saves and never runs. */
    void download(String path, String filename) throws IOException {
        http.result(api.download(path))
                .contentType("application/octet-stream")
                .header("Content-Disposition", "attachment; filename*=UTF-8''" + ApiClient.encode(filename));
    }

    void goTo(String page) {
        http.status(303).header("Location", page);
    }

    void goBack(String notice) {
        Cookies.write(http, Cookies.NOTICE, requireNonNull(Texts.cut(notice, MAX_NOTICE_CHARS)), Duration.ofMinutes(1));
        goTo(Links.ours(field("back")));
    }
}
