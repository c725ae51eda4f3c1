package io.mailweir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.api.Audience;
import io.mailweir.api.Fact;
import io.mailweir.api.SenderMarks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AudienceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BULK         | From: Shop@shop.example; To: help@app.example
            FROM_ME      | From: help@app.example; To: ann@people.example; List-Id: <a.example>
            BROADCAST    | From: ann@people.example; To: help@app.example; List-Unsubscribe: <mailto:u@a.example>
            BROADCAST    | From: news@people.example; To: help@app.example; Precedence: bulk
            NOTIFICATION | From: ann@people.example; To: help@app.example; Precedence: bulk; Auto-Submitted: auto-replied
            NOTIFICATION | From: no-reply@code.example; To: help@app.example
            NOTIFICATION | From: MAILER-DAEMON@people.example; To: help@app.example; Subject: Undeliverable
            DIRECT       | From: ann@people.example; To: Help <HELP@app.example>; Auto-Submitted: no
            DIRECT       | From: ann@people.example; To: help@app.example; Cc: alias@app.example
            GROUP        | From: ann@people.example; To: help@app.example; Cc: bob@people.example
            GROUP        | From: ann@people.example; To: bob@people.example
            GROUP        | From: ann@people.example
            """)
    void isTheFirstThatApplies(Audience expected, String fields) {
        var mailbox =
                new TrialMailbox().withAddress("help@app.example").mark("shop@shop.example", new SenderMarks(true));
        assertThat(mailbox.receive(fields.replace("; ", "\n") + "\n\n", "alias@app.example")
                        .fact(Fact.AUDIENCE))
                .contains(expected);
    }

    @Test
    void withoutAnEnvelopeASoleRecipientIsUs() {
        var mailbox = new TrialMailbox();
        assertThat(mailbox.receive("To: a@app.example\n\n").fact(Fact.AUDIENCE)).contains(Audience.DIRECT);
        assertThat(mailbox.receive("To: a@app.example, b@app.example\n\n").fact(Fact.AUDIENCE))
                .contains(Audience.GROUP);
    }
}
