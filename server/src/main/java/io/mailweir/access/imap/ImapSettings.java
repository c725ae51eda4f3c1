package io.mailweir.access.imap;

import io.mailweir.link.net.Endpoint;
import io.mailweir.link.net.TlsFiles;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One listener.
 *
 * @param secure whether TLS begins at once, and not by STARTTLS
 * @param tls the certificate, or null to make a self-signed one
 */
public record ImapSettings(
        boolean secure,
        Endpoint listen,
        String hostname,
        int maxConnections,
        Duration idleTimeout,
        @Nullable TlsFiles tls) {
    public String section() {
        return secure ? "imaps" : "imap";
    }
}
