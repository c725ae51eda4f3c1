package io.mailweir.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class TurnsTest {
    @Test
    void theFirstLaneGoesFirstAndTheOthersShareEveryEighthTurn() {
        List<List<String>> lanes =
                List.of(List.of(), Collections.nCopies(20, "a"), Collections.nCopies(9, "g"), List.of("r", "r"));
        assertThat(String.join("", new Turns().choose(lanes, 100))).isEqualTo("aaaaaaaraaaaaaagaaaaaagrggggggg");
    }
}
