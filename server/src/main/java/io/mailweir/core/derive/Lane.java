package io.mailweir.core.derive;

/** The lanes of the inbox, most urgent first. Each that has work gets a share of every round, so none starves. */
public enum Lane {
    COMMANDS(0),
    LIVE(20),
    WALKS(40),
    PAST(50),
    REDERIVATION(60);

    private final int number;

    Lane(int number) {
        this.number = number;
    }

    /** As it is stored. */
    int number() {
        return number;
    }
}
