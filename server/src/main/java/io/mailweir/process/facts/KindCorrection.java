package io.mailweir.process.facts;

import io.mailweir.api.Kind;
import io.mailweir.core.derive.Commands;
import org.jspecify.annotations.Nullable;

/**
 * An operator's word on what a mail is, which outweighs the reader's from then on.
 *
 * @param kind null takes an earlier correction back
 */
public record KindCorrection(long message, @Nullable Kind kind) {
    public static final Commands.Type<KindCorrection> COMMAND =
            new Commands.Type<>("correct_kind", KindCorrection.class);
}
