package io.mailweir.intake.smtp;

import io.mailweir.core.mailstore.Envelope;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.Arrival;
import io.mailweir.process.pipeline.Mailboxes;
import java.io.IOException;

/** Where a listener's mail goes: into the store, or on to a broker. */
public interface Destination {
    /** Takes the bytes of a mail. */
    interface Sink {
        void write(byte[] bytes, int offset, int length) throws IOException;
    }

    /** The mail that the peer is about to send. */
    interface Data {
        void readInto(Sink sink) throws IOException;
    }

    long maxMessageBytes();

    Mailboxes mailboxes();

    /** Reads the mail to its end, and says that it is stored only once it is safe. */
    Arrival.Result take(Envelope envelope, Data data) throws IOException;

    static Destination store(Acceptance acceptance) {
        return new Destination() {
            @Override
            public long maxMessageBytes() {
                return acceptance.maxMessageBytes();
            }

            @Override
            public Mailboxes mailboxes() {
                return acceptance.mailboxes();
            }

            @Override
            public Arrival.Result take(Envelope envelope, Data data) throws IOException {
                try (Arrival arrival = acceptance.begin()) {
                    data.readInto(arrival::write);
                    return arrival.commit(envelope);
                }
            }
        };
    }
}
