package io.mailweir.process.search;

import java.time.Duration;

/**
 * How many mails the indexer writes in one commit, which new mail may have to wait for. It follows the time that the last commit
 * took, since replacing a mail's words in a large index on SQLite takes many times as long as adding them.
 */
final class BatchSize {
    private static final int FEWEST = 10;
    private static final int MOST = 200;
    private static final Duration TIME_FOR_A_COMMIT = Duration.ofMillis(100);

    private int mails = MOST;

    int mails() {
        return mails;
    }

    void learn(int written, Duration took) {
        mails = Math.clamp(written * TIME_FOR_A_COMMIT.toNanos() / Math.max(1, took.toNanos()), FEWEST, MOST);
    }
}
