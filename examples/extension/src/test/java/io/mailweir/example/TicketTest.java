package io.mailweir.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testkit.TrialMailbox;
import org.junit.jupiter.api.Test;

class TicketTest {
    private final TrialMailbox mailbox = new TrialMailbox(new SubjectTicket(), new Ticket());

    @Test
    void aReplyGetsTheTicketOfTheMailThatItAnswersOnceThatHasCome() {
        var reply = mailbox.receive("Subject: Thanks\nIn-Reply-To: <1@app.example>\n\n");
        assertThat(reply.fact(Ticket.FACT)).isEmpty();

        mailbox.receive("Subject: [#1234] Printer on fire\nMessage-ID: <1@app.example>\n\n");
        assertThat(reply.fact(Ticket.FACT)).contains(1234);
    }

    @Test
    void aTicketOfItsOwnWins() {
        mailbox.receive("Subject: [#1] Old\nMessage-ID: <1@app.example>\n\n");
        assertThat(mailbox.receive("Subject: [#2] New\nIn-Reply-To: <1@app.example>\n\n")
                        .fact(Ticket.FACT))
                .contains(2);
    }
}
