package io.mailweir.core.mailstore;

import org.jspecify.annotations.Nullable;

/**
 * How a mail reached us. It is kept beside the bytes, where a mail server would add a Received field to them.
 *
 * @param greeting the name that the peer gave itself
 */
public record Trace(
        WayIn protocol,
        @Nullable String peer,
        @Nullable String greeting,
        @Nullable String tls) {}
