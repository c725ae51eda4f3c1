package io.mailweir.process.facts;

import io.mailweir.api.Audience;
import io.mailweir.api.Fact;
import io.mailweir.api.Heading;
import io.mailweir.api.Verdict;
import io.mailweir.core.derive.Bundle;
import io.mailweir.core.derive.Value;
import io.mailweir.process.classify.Extensions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A mail's facts, with the built-in ones in their own types. */
public record MailFacts(Bundle bundle, Heading heading, Verdict verdict, Audience audience) {
    static MailFacts of(Bundle bundle) {
        return new MailFacts(
                bundle,
                value(bundle, Fact.HEADING, Heading.EMPTY),
                value(bundle, Fact.VERDICT, Verdict.EMPTY),
                value(bundle, Fact.AUDIENCE, Audience.GROUP));
    }

    private static <T> T value(Bundle bundle, Fact<T> fact, T otherwise) {
        return bundle.value(fact.name(), fact.type()).orElse(otherwise);
    }

    /** Whether both agree on what the mail is and whom it is about. The rules that have led there may differ. */
    boolean findsTheSameAs(MailFacts other) {
        return findings().equals(other.findings());
    }

    private List<@Nullable Object> findings() {
        return Arrays.asList(
                verdict.kind(), verdict.recipients(), verdict.originalMessageId(), verdict.originalSender());
    }

    /** What kept the mail from being read whole, and which extensions failed on it. */
    public @Nullable String error() {
        List<String> errors = new ArrayList<>(verdict.problems());
        bundle.facts().forEach((name, entry) -> {
            if (entry.error() != null) {
                errors.add(name + " failed: " + entry.error());
            }
        });
        return errors.isEmpty() ? null : String.join("; ", errors);
    }

    /** Without what makes a bundle long: the recipients of a report, and the values of the user's extensions. */
    Bundle brief() {
        var shortVerdict = new Verdict(
                verdict.kind(),
                verdict.rule(),
                verdict.originalMessageId(),
                verdict.originalSender(),
                List.of(),
                null,
                verdict.problems());
        Map<String, Bundle.Entry> entries = new LinkedHashMap<>();
        bundle.facts().forEach((name, entry) -> {
            Value value = name.equals(Fact.VERDICT.name())
                    ? Value.sharing(shortVerdict)
                    : Extensions.isBuiltIn(name) ? entry.value() : Value.NONE;
            entries.put(name, new Bundle.Entry(entry.version(), value, entry.error(), List.of()));
        });
        return new Bundle(entries);
    }

    /** The facts of the user's extensions. */
    public Map<String, JsonNode> added() {
        Map<String, JsonNode> added = new TreeMap<>();
        bundle.facts().forEach((name, entry) -> {
            if (!Extensions.isBuiltIn(name)) {
                added.put(name, entry.value().tree());
            }
        });
        return added;
    }
}
