package io.mailweir.process.privacy;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.mailweir.core.Json;
import io.mailweir.core.db.Database;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.process.Address;
import io.mailweir.process.address.AddressBook;
import io.mailweir.process.classify.Senders;
import io.mailweir.process.participant.Correspondences;
import io.mailweir.process.returnpath.ReturnPaths;
import io.mailweir.process.view.MessageReader;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.ObjectNode;

/** Writes all that is held about a person as one JSON object, a mail at a time. */
public record Export(Database database, AddressBook addresses, MessageReader messages, Correspondences mails) {
    private record Sent(
            Instant issuedAt,
            boolean probe,
            @JsonRawValue @Nullable String context) {}

    public void write(Address person, OutputStream out) throws IOException {
        JsonGenerator json = Json.MAPPER.createGenerator(out);
        json.writeStartObject();
        json.writePOJOProperty("address", addresses.withWholeHistory(person));
        json.writePOJOProperty("sender", database.read(tx -> Senders.find(tx, person)));
        json.writePOJOProperty(
                "return_paths",
                ReturnPaths.issuedFor(database, person).values().stream()
                        .map(mail -> new Sent(mail.issuedAt(), mail.probe(), mail.context()))
                        .toList());
        json.writeArrayPropertyStart("messages");
        for (long id : PersonsMail.find(database, mails, person).ids()) {
            StoredMessage message = messages.find(id).orElse(null);
            ObjectNode view = messages.show(id).orElse(null);
            if (message != null && view != null) {
                json.writeStartObject();
                view.forEachEntry(json::writePOJOProperty);
                if (message.isWhole()) {
                    json.writeName("raw_base64").writeBinary(messages.raw(message), (int) message.size());
                }
                json.writeEndObject();
            }
        }
        json.writeEndArray().writeEndObject().flush();
    }
}
