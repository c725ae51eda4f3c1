package io.mailweir.process.bounce;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mailweir.api.Kind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A bounce as the API and the events show it.
 *
 * @param message the id of the mail that brought it, or null for a reported refusal
 */
public record BounceView(
        Instant receivedAt,
        @Nullable String message,
        Kind kind,
        boolean scoring,
        Evidence evidence,
        boolean held,
        @Nullable String heldReason,
        boolean probe,
        @JsonRawValue @Nullable String context,
        @JsonUnwrapped RecipientView details) {
    static BounceView of(Bounce bounce) {
        Long id = bounce.messageId();
        Proof proof = bounce.proof();
        return new BounceView(
                bounce.receivedAt(),
                id == null ? null : id.toString(),
                bounce.kind(),
                bounce.raisesScore(),
                proof.evidence(),
                proof.held(),
                proof.held() ? proof.evidence().doubt() : null,
                proof.probe(),
                proof.context(),
                RecipientView.of(bounce.details()));
    }
}
