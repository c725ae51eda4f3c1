package io.mailweir.process.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchSizeTest {
    private final BatchSize size = new BatchSize();

    private int after(int written, long millis) {
        size.learn(written, Duration.ofMillis(millis));
        return size.mails();
    }

    @Test
    void aSlowCommitShortensTheNextAndAQuickOneLengthensItAgain() {
        assertThat(after(200, 1_000)).isEqualTo(20);
        assertThat(after(20, 100)).isEqualTo(20);
        assertThat(after(20, 4)).isEqualTo(200);
    }

    @Test
    void noCommitStopsTheWorkOrLiftsTheLimit() {
        assertThat(after(1, 60_000)).isEqualTo(10);
        assertThat(after(200, 0)).isEqualTo(200);
    }
}
