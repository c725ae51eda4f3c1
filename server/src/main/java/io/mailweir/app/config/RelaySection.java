package io.mailweir.app.config;

import static java.util.stream.Collectors.joining;

import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.core.Url;
import io.mailweir.outgoing.probe.RelaySettings;
import io.mailweir.process.Address;
import io.mailweir.process.returnpath.ReturnPathSettings;
import jakarta.mail.internet.InternetAddress;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The keys of {@code [relay]}. */
final class RelaySection {
    private static final int MAX_TEMPLATE_CHARS = 65_536;

    private RelaySection() {}

    static @Nullable RelaySettings read(Section top, @Nullable ReturnPathSettings returnPath, String hostname) {
        Section section = top.section(
                "relay",
                "url",
                "password",
                "oauth",
                "starttls",
                "tls_ca",
                "timeout",
                "from",
                "subject",
                "template",
                "link",
                "per_minute");
        Url url = section.leading("url", text -> Values.requireHost(Url.parse(text, "smtp", "smtps")))
                .orElse(null);
        if (url == null) {
            return null;
        }
        InternetAddress from = section.get("from", RelaySettings::sender)
                .orElseGet(() -> RelaySettings.sender(
                        returnPath != null ? returnPath.address().text() : "postmaster@" + hostname));
        return new RelaySettings(
                AccountKeys.read(section, url, null, 25, 465),
                hostname,
                from,
                returnPath != null ? returnPath : returnPathOf(from, section),
                section.get("subject", Texts::plain).orElse(RelaySettings.DEFAULT_SUBJECT),
                section.get("template", path -> template(section.resolve("template", Path.of(path))))
                        .orElse(RelaySettings.DEFAULT_TEMPLATE),
                section.get("link", RelaySection::link).orElse(null),
                section.get("per_minute", Values.number(1, 60_000)).orElse(120));
    }

    private static ReturnPathSettings returnPathOf(InternetAddress from, Section section) {
        try {
            Address base = ReturnPathSettings.base(from.getAddress());
            return new ReturnPathSettings(base, base, ReturnPathSettings.DEFAULT_LIFETIME);
        } catch (IllegalArgumentException e) {
            throw section.wrong("from", e.getMessage() + "; change it, or set [return_path]");
        }
    }

    private static String template(Path file) {
        try {
            String text = Files.size(file) > MAX_TEMPLATE_CHARS ? "" : Files.readString(file);
            if (!text.contains("{link}")) {
                throw new IllegalArgumentException(file + " must be a text of up to 64 kB with {link} in it");
            }
            return text.replaceFirst("^\uFEFF", "").lines().collect(joining("\n", "", "\n"));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not in UTF-8; save it so", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(Failure.describe(e), e);
        }
    }

    private static String link(String text) {
        if (!text.matches("https?://\\S*\\{token}\\S*")) {
            throw new IllegalArgumentException(
                    "expected a URL with {token} in it, such as https://app.example/enable/{token}");
        }
        return text;
    }
}
