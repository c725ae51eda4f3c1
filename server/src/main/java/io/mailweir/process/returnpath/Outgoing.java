package io.mailweir.process.returnpath;

import io.mailweir.process.Address;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mail that tags were issued for.
 *
 * @param context the application's JSON object
 * @param probe whether it is a probe of our own
 */
public record Outgoing(Address recipient, @Nullable String context, boolean probe, Instant issuedAt) {}
