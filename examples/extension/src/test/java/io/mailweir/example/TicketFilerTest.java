package io.mailweir.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testkit.TrialMailbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TicketFilerTest {
    private final TrialMailbox mailbox = new TrialMailbox(new SubjectTicket(), new Ticket());

    @TempDir
    Path folder;

    @Test
    void filesTheNewTextOfAReplyUnderItsTicket() throws Exception {
        var mail = mailbox.receive(
                "From: ann@people.example\nSubject: Re: [#7] Printer\n\nIt works now.\n\n> Is it on?\n");
        new TicketFiler(folder).handle(mail.event());
        assertThat(folder.resolve("7/1.txt")).hasContent("It works now.");
    }

    @Test
    void filesNoAbsenceNote() throws Exception {
        var mail = mailbox.receive("From: ann@people.example\nAuto-Submitted: auto-replied\n\nI am away.");
        new TicketFiler(folder).handle(mail.event());
        assertThat(folder).isEmptyDirectory();
    }
}
