package io.mailweir.process.returnpath;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Tags are out in people's mailboxes, so their spelling can never change. */
class TagTest {
    private static final byte[] KEY =
            HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
    private static final byte[] SERIAL = HexFormat.of().parseHex("006b49d2000102030405ff");

    /** Worked out with Python's hmac and base64.b32hexencode. */
    private static final String WRITTEN = "rp-01lkjkg004106105vuof3pvvhjnmjv21";

    @Test
    void aSignerSpellsATagTheSameWhateverItHasSignedBefore() {
        var signer = new Tag.Signer(KEY);

        assertThat(signer.sign(Tag.Use.RETURN_PATH, SERIAL)).hasToString(WRITTEN);
        signer.sign(Tag.Use.REPLY, SERIAL);
        assertThat(signer.sign(Tag.Use.RETURN_PATH, SERIAL)).hasToString(WRITTEN);
    }

    @Test
    void aTagIsReadInEitherCase() {
        Tag tag = Tag.in("bounces+" + WRITTEN.toUpperCase(Locale.ROOT) + "@app.example")
                .orElseThrow();

        assertThat(tag.serial()).isEqualTo(SERIAL);
        assertThat(tag.expiry()).isEqualTo(Instant.ofEpochSecond(1_800_000_001));
        assertThat(tag.isSignedBy(KEY)).isTrue();
    }

    @Test
    void theLowestAndTheHighestTagAreReadAsTheyAreWritten() {
        for (String written : new String[] {"rp-" + "0".repeat(32), "rp-" + "v".repeat(32)}) {
            assertThat(Tag.in(written).orElseThrow()).hasToString(written);
        }
    }
}
