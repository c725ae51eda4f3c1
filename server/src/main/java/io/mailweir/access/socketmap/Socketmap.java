package io.mailweir.access.socketmap;

import io.mailweir.core.BadInput;
import io.mailweir.core.db.StoreException;
import io.mailweir.link.net.Binding;
import io.mailweir.link.net.Listener;
import io.mailweir.link.net.Peer;
import io.mailweir.process.Address;
import io.mailweir.process.address.DisabledList;
import io.mailweir.process.address.DisabledReason;
import io.mailweir.process.lists.ListFormat;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers socketmap_table(5) with an action of access(5). */
public record Socketmap(DisabledList disabled) implements Listener.Protocol {
    private static final Logger LOG = LoggerFactory.getLogger(Socketmap.class);
    private static final int MAX_CONNECTIONS = 1_000;

    /** Postfix hangs up by itself well before. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    public Listener listenOn(Binding binding) {
        return new Listener("socketmap", binding, this, MAX_CONNECTIONS, IDLE_TIMEOUT);
    }

    /** Postfix has few connections and waits for each answer. Waking a virtual thread takes longer than the look-up does. */
    @Override
    public Thread.Builder threads() {
        return Thread.ofPlatform().name("socketmap").daemon();
    }

    @Override
    public void serve(Peer peer) throws IOException {
        InputStream in = new BufferedInputStream(peer.input(), 512);
        try {
            for (String request; (request = Netstrings.read(in)) != null; ) {
                peer.write(Netstrings.of(answer(request)));
            }
        } catch (BadInput e) {
            peer.write(Netstrings.of("PERM " + e.getMessage()));
        }
    }

    private String answer(String request) {
        String[] words = request.split(" ", 2);
        boolean essential = words[0].equals("essential");
        if (words.length != 2 || !(essential || words[0].equals("disabled"))) {
            return "PERM expected the map disabled or essential, and an address";
        }
        try {
            return disabled.reason(Address.of(words[1]))
                    .filter(reason -> !(essential && reason == DisabledReason.COMPLAINT))
                    .map(_ -> "OK " + ListFormat.POSTFIX_ACTION)
                    .orElse("NOTFOUND ");
        } catch (StoreException e) {
            LOG.error("Postfix was told to ask later: {}", e.getMessage());
            return "TEMP the store failed";
        }
    }

    @Override
    public void refuse(Peer peer) throws IOException {
        peer.write(Netstrings.of("TEMP too many connections"));
    }
}
