package io.mailweir.example;

import io.mailweir.api.Audience;
import io.mailweir.api.Event;
import io.mailweir.api.Fact;
import io.mailweir.api.Handler;
import io.mailweir.api.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Files what people write under its ticket, as a text file in a folder. A help desk would use its database. */
public final class TicketFiler implements Handler {
    private final Path folder;

    public TicketFiler() {
        this(Path.of(System.getProperty("tickets.dir", "tickets")));
    }

    TicketFiler(Path folder) {
        this.folder = folder;
    }

    @Override
    public void handle(Event event) throws IOException {
        Message message = event.message();
        if (message.fact(Fact.AUDIENCE).filter(Audience::isPersonal).isPresent()) {
            String ticket = message.fact(Ticket.FACT).map(String::valueOf).orElse("new");
            // The name comes from the id, so a call that is repeated files nothing twice.
            Path file = Files.createDirectories(folder.resolve(ticket)).resolve(message.id() + ".txt");
            Files.writeString(file, Objects.toString(message.mail().replyText(), ""));
        }
    }
}
