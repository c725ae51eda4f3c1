package io.mailweir.process.returnpath;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;

/** Lets the fuzzer at {@link Tag}. */
public final class TagProbe {
    private TagProbe() {}

    public static void read(String text) {
        Tag.in(text).ifPresent(tag -> {
            assertThat(text).containsIgnoringCase(tag.toString());
            assertThat(tag.expiry()).isAfter(Instant.EPOCH);
            assertThat(tag.isSignedBy(new byte[32])).isFalse();
        });
    }
}
