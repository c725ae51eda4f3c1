package io.mailweir.process.view;

import io.mailweir.api.Fact;
import io.mailweir.api.Kind;
import io.mailweir.core.Json;
import io.mailweir.core.derive.Source;
import io.mailweir.process.classify.Extensions;
import io.mailweir.process.conversation.Threading;
import io.mailweir.process.facts.MailFacts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Each fact of a message, with what made it and what that read. The list is empty until the message is processed.
 *
 * @param rule what has decided its kind
 */
public record Explanation(
        String id, @Nullable Kind kind, @Nullable String rule, List<Explained> facts) {
    /** @param extension its class, or null when its jar is gone and the fact is about to go too */
    record Explained(
            String name,
            JsonNode value,
            @Nullable String error,
            @Nullable String extension,
            int version,
            List<String> reads) {}

    static Explanation of(MessageList.Listed listed, Extensions extensions) {
        List<Explained> facts = new ArrayList<>();
        listed.state()
                .bundle()
                .facts()
                .forEach((name, entry) -> facts.add(new Explained(
                        name,
                        entry.value().tree(),
                        entry.error(),
                        extensions.makerOf(name),
                        entry.version(),
                        entry.reads().stream().map(Source::toString).toList())));
        if (listed.conversation() != null) {
            JsonNode id = Json.MAPPER.valueToTree(listed.conversation().toString());
            facts.add(new Explained(
                    "conversation", id, null, Threading.class.getName(), 1, List.of("fact:" + Fact.HEADING.name())));
        }
        MailFacts known = listed.state().facts();
        return new Explanation(
                String.valueOf(listed.state().message().id()),
                known == null ? null : known.verdict().kind(),
                known == null ? null : known.verdict().rule(),
                facts);
    }
}
