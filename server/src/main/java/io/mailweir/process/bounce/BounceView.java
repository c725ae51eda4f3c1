package io.mailweir.process.bounce;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.api.Kind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A bounce as the API and the events show it.
 *
 * @param message the id of the mail that brought it, or null for a reported refusal
 */
record BounceView(
        Instant receivedAt,
        @Nullable String message,
        Kind kind,
        boolean scoring,
        @JsonUnwrapped RecipientView details) {
    static BounceView of(Bounce bounce) {
        Long id = bounce.messageId();
        return new BounceView(
                bounce.receivedAt(),
                id == null ? null : id.toString(),
                bounce.kind(),
                bounce.scoring(),
                RecipientView.of(bounce.details()));
    }
}
