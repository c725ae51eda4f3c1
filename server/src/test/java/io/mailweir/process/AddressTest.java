package io.mailweir.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "Ann@People.Example, ann@people.example",
        "<ann@people.example.>, ann@people.example",
        "\"ann\"@people.example, ann@people.example",
        "ann@BÜCHER.example, ann@xn--bcher-kva.example",
        "ann@XN--BCHER-KVA.example, ann@xn--bcher-kva.example",
        "ann@straße.example, ann@xn--strae-oqa.example",
        "JO\u0308RG@people.example, jörg@people.example",
        "ann+news@people.example, ann+news@people.example"
    })
    void spellingsOfOneAddressAreEqual(String written, String compared) {
        assertThat(Address.of(written).text()).isEqualTo(compared);
        assertThat(Address.of(written).isValid()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ann", "ann@", "@people.example", "Ann <ann@people.example>", "a\0b@people.example"})
    void otherTextIsNotValid(String text) {
        assertThat(Address.of(text).isValid()).isFalse();
    }
}
