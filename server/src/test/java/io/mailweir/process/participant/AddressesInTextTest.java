package io.mailweir.process.participant;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.process.Address;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesInTextTest {
    private static String withoutAnn(String text) {
        return AddressesInText.replace(text, Address.of("ann@people.example"), "X");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "550-%s is unknown",
                "请联系%s谢谢",
                "see https://app.example/users/%s",
                "see /users?a=1&email=%s",
                "user=%s was told",
                "to *%s*",
                "to '%s'.",
                "<%s>"
            })
    void anAddressIsReplacedWhereProseRunsUpToIt(String text) {
        assertThat(withoutAnn(text.replace("%s", "Ann@People.example"))).isEqualTo(text.replace("%s", "X"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ask bob&ann@people.example",
                "ask sales/ann@people.example",
                "ask o'ann@people.example",
                "ask x-ann@people.example",
                "x=ann@people.example",
                "ask ann@people.example.test"
            })
    void anotherAddressThatHoldsItStays(String text) {
        assertThat(withoutAnn(text)).isEqualTo(text);
    }
}
