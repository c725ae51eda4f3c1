package io.mailweir.intake.imap;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mailweir.link.account.Account;
import java.io.IOException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.util.MailLogger;

/** The library's connection. */
final class Wire extends IMAPProtocol {
    Wire(ImapLocation location) throws IOException, ProtocolException {
        super(
                "imap",
                location.on().host(),
                location.on().port(),
                location.on().properties("imap"),
                location.on().tls() == Account.Tls.AT_ONCE,
                new MailLogger(Wire.class, "IMAP", false, null));
    }

    /** Ends IDLE. */
    void done() throws IOException {
        getOutputStream().write("DONE\r\n".getBytes(US_ASCII));
        getOutputStream().flush();
    }
}
