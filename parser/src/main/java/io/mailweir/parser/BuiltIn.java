package io.mailweir.parser;

import io.mailweir.api.Extension;
import io.mailweir.parser.facts.AudienceExtension;
import io.mailweir.parser.facts.HeadingExtension;
import io.mailweir.parser.facts.VerdictExtension;
import java.util.List;

/** The facts that every mail has. They are extensions like any user's. */
public final class BuiltIn {
    private BuiltIn() {}

    /** In an order in which each reads only those before it. */
    public static List<Extension<?>> extensions() {
        return List.of(new HeadingExtension(), new VerdictExtension(), new AudienceExtension());
    }
}
