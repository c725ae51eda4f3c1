package io.mailweir.intake.imap;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mailweir.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.util.MailLogger;

/** The library's connection, with our timeouts and our trust. A certificate and its name are always checked. */
final class Wire extends IMAPProtocol {
    Wire(ImapLocation location) throws IOException, ProtocolException {
        super(
                "imap",
                location.host(),
                location.port(),
                properties(location),
                location.tls() == ImapLocation.Tls.AT_ONCE,
                new MailLogger(Wire.class, "IMAP", false, null));
    }

    private static Properties properties(ImapLocation location) {
        var properties = new Properties();
        String timeout = String.valueOf(Math.min(location.timeout().toMillis(), Integer.MAX_VALUE));
        properties.setProperty("mail.imap.connectiontimeout", timeout);
        properties.setProperty("mail.imap.timeout", timeout);
        properties.setProperty("mail.imap.ssl.checkserveridentity", "true");
        properties.setProperty("mail.imap.socketFactory.fallback", "false");
        if (location.authorities() != null) {
            properties.putAll(Map.of("mail.imap.ssl.socketFactory", trusting(location.authorities())));
        }
        return properties;
    }

    private static SSLSocketFactory trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("authority-" + store.size(), each);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure(
                    "cannot use the certificates in " + pem + ": " + Failure.describe(e) + "; check tls_ca", e);
        }
    }

    /** Ends IDLE. */
    void done() throws IOException {
        getOutputStream().write("DONE\r\n".getBytes(US_ASCII));
        getOutputStream().flush();
    }
}
