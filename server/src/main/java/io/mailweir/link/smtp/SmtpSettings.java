package io.mailweir.link.smtp;

import io.mailweir.api.Term;
import io.mailweir.link.net.Endpoint;
import io.mailweir.link.net.TlsFiles;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One listener.
 *
 * @param tls the certificate for STARTTLS, or null to make a self-signed one
 */
public record SmtpSettings(
        Protocol protocol,
        Endpoint listen,
        String hostname,
        int maxConnections,
        int maxRecipients,
        Duration idleTimeout,
        @Nullable TlsFiles tls) {

    /** Which of the two is spoken. */
    public enum Protocol implements Term {
        LMTP,
        SMTP
    }
}
