package io.mailweir.notify.probe;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mailweir.core.Failure;
import io.mailweir.core.account.Account;
import io.mailweir.core.oauth.AccessTokens;
import io.mailweir.core.oauth.RefreshTokens;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.SmtpFailure;
import io.mailweir.process.returnpath.ReturnPaths;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Clock;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPMessage;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends one probe at a time through the relay. */
public final class SmtpRelay {
    private final RelaySettings settings;
    private final Account account;
    private final @Nullable AccessTokens tokens;
    private final Clock clock;

    /** Only refresh tokens need the store. */
    public SmtpRelay(RelaySettings settings, @Nullable RefreshTokens store, Clock clock) {
        this.settings = settings;
        this.account = settings.account();
        this.tokens = account.oauth()
                .map(oauth -> new AccessTokens(oauth, store, clock))
                .orElse(null);
        this.clock = clock;
    }

    /** Signs in and sends nothing, or throws a {@link Failure}. Using a refresh token would replace it, so that is not tried. */
    public String check() {
        try (Transport transport = session(false).getTransport("smtp")) {
            connect(transport, !account.needsStore());
            return account.server()
                    + (account.needsStore() ? " answers; `mailweir jobs` shows whether its token works" : " answers");
        } catch (MessagingException e) {
            throw failure(e);
        }
    }

    /** Returns the relay's refusal of the recipient, if it gave one. Throws a {@link Failure} for all else that goes wrong. */
    Optional<SmtpFailure> send(Address recipient, ReturnPaths.ForProbe tags, String text) {
        Session session = session(!US_ASCII.newEncoder().canEncode(recipient.text()));
        try (Transport transport = session.getTransport("smtp")) {
            MimeMessage mail = compose(session, recipient, tags, text);
            connect(transport, true);
            transport.sendMessage(mail, mail.getAllRecipients());
            return Optional.empty();
        } catch (AddressException e) {
            return Optional.of(new SmtpFailure(recipient.text(), 553, "5.1.3 bad recipient address syntax", true));
        } catch (SMTPSendFailedException e) {
            if (!e.getCommand().equals(".")) {
                throw failure(e);
            }
            return Optional.of(new SmtpFailure(
                    recipient.text(),
                    e.getReturnCode(),
                    requireNonNull(e.getMessage()).strip(),
                    true));
        } catch (MessagingException e) {
            SMTPAddressFailedException refusal = ExceptionUtils.throwableOfType(e, SMTPAddressFailedException.class);
            if (refusal == null) {
                throw failure(e);
            }
            return Optional.of(new SmtpFailure(
                    recipient.text(),
                    refusal.getReturnCode(),
                    requireNonNull(refusal.getMessage()).strip(),
                    true));
        }
    }

    @SuppressWarnings("JavaUtilDate") // Jakarta Mail takes nothing else
    private MimeMessage compose(Session session, Address recipient, ReturnPaths.ForProbe tags, String text)
            throws MessagingException {
        var mail = new SMTPMessage(session);
        mail.setEnvelopeFrom(tags.returnPath());
        mail.setFrom(settings.from());
        mail.setRecipient(Message.RecipientType.TO, new InternetAddress("<" + recipient.text() + ">", true));
        mail.setSubject(settings.subject(), UTF_8.name());
        mail.setSentDate(Date.from(clock.instant()));
        mail.setHeader("Auto-Submitted", "auto-generated"); // RFC 3834 section 5
        mail.setText(text, UTF_8.name());
        mail.saveChanges();
        mail.setHeader("Message-ID", tags.messageId());
        return mail;
    }

    private Session session(boolean utf8) {
        Properties properties = account.properties("smtp");
        Map.of(
                        "mail.smtp.localhost",
                        settings.hostname(),
                        "mail.from",
                        settings.from().getAddress(),
                        "mail.smtp.quitwait",
                        false,
                        "mail.smtp.ssl.enable",
                        account.tls() == Account.Tls.AT_ONCE,
                        "mail.smtp.starttls.enable",
                        account.tls() == Account.Tls.STARTTLS,
                        "mail.smtp.starttls.required",
                        account.tls() == Account.Tls.STARTTLS,
                        "mail.smtp.auth.mechanisms",
                        tokens == null ? "PLAIN LOGIN" : "XOAUTH2",
                        "mail.mime.allowutf8",
                        utf8)
                .forEach((key, value) -> properties.setProperty(key, value.toString()));
        return Session.getInstance(properties);
    }

    private void connect(Transport transport, boolean signIn) throws MessagingException {
        String secret = switch (signIn ? account.credentials() : null) {
            case null -> null;
            case Account.Password password -> password.secret();
            case Account.OAuth _ -> requireNonNull(tokens).get();
        };
        transport.connect(account.host(), account.port(), secret == null ? null : account.user(), secret);
    }

    private Failure failure(MessagingException error) {
        if (tokens != null && error instanceof AuthenticationFailedException) {
            tokens.forget();
        }
        return new Failure(
                "the relay " + account.server() + " failed: " + Failure.describe(error) + "; check [relay]", error);
    }
}
