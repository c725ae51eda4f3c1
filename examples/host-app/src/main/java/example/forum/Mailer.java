package example.forum;

import io.mailweir.client.MailSender;
import io.mailweir.client.Mailweir;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** All the mail that the site sends. */
final class Mailer {
    private final Session session;
    private final MailSender sender;

    Mailer(URI smtp, Mailweir mailweir, Reports reports) {
        var properties = new Properties();
        properties.setProperty("mail.smtp.host", smtp.getHost());
        properties.setProperty("mail.smtp.port", String.valueOf(smtp.getPort()));
        properties.setProperty("mail.smtp.localhost", "app.example");
        properties.setProperty("mail.smtp.timeout", "10000");
        properties.setProperty("mail.from", "forum@app.example");
        this.session = Session.getInstance(properties);
        this.sender = new MailSender(mailweir, session, reports::report);
    }

    /** Returns what became of it. */
    Pages.Notice digest(Account account) throws MessagingException {
        if (account.isUnreachable()) {
            return Pages.Notice.SKIPPED;
        }
        try {
            MimeMessage mail = mail(List.of(account.preferred()), "Your digest", "Nothing new today.\n");
            return sender.send(mail, Map.of("account", account.name())).sent().isEmpty()
                    ? Pages.Notice.SKIPPED
                    : Pages.Notice.SENT;
        } catch (SendFailedException _) {
            return Pages.Notice.REFUSED;
        }
    }

    /** While the server is down it throws, so that the event comes again. A refusal is final. */
    synchronized void notifyOthers(Account account) throws MessagingException {
        List<String> others = account.toNotify();
        try {
            if (!others.isEmpty()) {
                sender.send(mail(
                        others,
                        "We cannot reach " + account.preferred(),
                        "We have stopped sending mail to " + account.preferred()
                                + ".\nYour email page says why, and turns it on again.\n"));
            }
        } catch (SendFailedException e) {
            if (e.getValidUnsentAddresses().length > 0) {
                throw e;
            }
        }
        account.noticeSent();
    }

    private MimeMessage mail(List<String> to, String subject, String text) throws MessagingException {
        var mail = new MimeMessage(session);
        mail.setFrom();
        mail.setRecipients(Message.RecipientType.TO, String.join(",", to));
        mail.setSubject(subject, "UTF-8");
        mail.setText(text, "UTF-8");
        return mail;
    }
}
