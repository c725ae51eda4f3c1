package io.mailweir.intake.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private final Schedule schedule = new Schedule(Duration.ofSeconds(100), Duration.ofSeconds(100), Instant.EPOCH);

    private Schedule.Move free(long second) {
        return schedule.next(Instant.ofEpochSecond(second), false);
    }

    private Schedule.Move busy(long second) {
        return schedule.next(Instant.ofEpochSecond(second), true);
    }

    @BeforeEach
    void theFirstCycleBeginsAtOnce() {
        assertThat(free(0)).isEqualTo(Schedule.Move.BEGIN);
    }

    @Test
    void aCycleThatHadToWaitKeepsTheRhythm() {
        assertThat(List.of(free(99), busy(99), busy(100), busy(189), free(189)))
                .containsExactly(
                        Schedule.Move.WAIT,
                        Schedule.Move.WAIT,
                        Schedule.Move.ASK_TO_STOP,
                        Schedule.Move.ASK_TO_STOP,
                        Schedule.Move.BEGIN);
        assertThat(schedule.due()).isEqualTo(Instant.ofEpochSecond(200));
        assertThat(schedule.length()).hasSeconds(100);
    }

    @Test
    void aLongWaitStretchesTheCycleWhichThenHalvesItsWayBack() {
        assertThat(LongStream.range(100, 500).filter(second -> busy(second) == Schedule.Move.SKIP))
                .containsExactly(190L, 290L, 390L, 490L);
        List<Long> lengths = new ArrayList<>();
        for (int i = 0; i < 11; i++) {
            assertThat(free(schedule.due().getEpochSecond())).isEqualTo(Schedule.Move.BEGIN);
            lengths.add(schedule.length().toSeconds());
        }
        assertThat(lengths).containsExactly(400L, 250L, 175L, 137L, 118L, 109L, 104L, 102L, 101L, 100L, 100L);
    }

    @Test
    void newMailBeginsACycleAsSoonAsNoneRuns() {
        schedule.hurry(Instant.ofEpochSecond(10));
        assertThat(List.of(free(9), busy(10), free(11), free(12)))
                .containsExactly(Schedule.Move.WAIT, Schedule.Move.WAIT, Schedule.Move.BEGIN, Schedule.Move.WAIT);
        assertThat(schedule.due()).isEqualTo(Instant.ofEpochSecond(111));
    }

    @Test
    void aClockThatJumpsNeitherStallsNorStretchesIt() {
        assertThat(List.of(free(9_000), free(9_001), free(50)))
                .containsExactly(Schedule.Move.BEGIN, Schedule.Move.WAIT, Schedule.Move.BEGIN);
        assertThat(schedule.length()).hasSeconds(100);
    }
}
