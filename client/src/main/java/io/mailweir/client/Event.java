package io.mailweir.client;

import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a webhook tells.
 *
 * @param id the same on each retry
 */
public record Event(String id, String type, Instant timestamp, JsonNode data) {
    /** The address of an {@code address.*} or {@code bounce.*} event. */
    public Optional<AddressStatus> address() {
        return data.has("address")
                ? Optional.of(Mailweir.JSON.treeToValue(data, AddressStatus.class))
                : Optional.empty();
    }
}
