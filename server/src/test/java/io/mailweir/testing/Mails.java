package io.mailweir.testing;

import java.util.Base64;
import java.util.UUID;

/** Makes mail for tests. No two have the same bytes. */
public final class Mails {
    private Mails() {}

    public static String plain(String subject) {
        return crlf("""
                From: Writer <writer@people.example>
                To: support@app.example
                Subject: %s
                Date: Mon, 5 Jan 2026 10:30:00 +0100
                Message-ID: <%s@people.example>

                Hello.
                """.formatted(subject, UUID.randomUUID()));
    }

    /** A mail with the header fields that semicolons separate. */
    public static String withFields(String fields) {
        return crlf(fields.replace("; ", "\n") + "\n\n" + UUID.randomUUID() + "\n");
    }

    /** A mail of exactly this many bytes. */
    public static String ofSize(int bytes) {
        var mail = new StringBuilder(plain("large"));
        while (mail.length() < bytes) {
            mail.append(mail.length()).append(" is where this line begins, so no two lines of this mail are alike\r\n");
        }
        return mail.substring(0, bytes - 3) + "x\r\n";
    }

    public static String withAttachment(String name, int bytes) {
        return crlf("""
                From: writer@people.example
                To: support@app.example
                Subject: Re: Picture
                Message-ID: <%s@people.example>
                Content-Type: multipart/mixed; boundary=b

                --b

                Here it is.

                On Mon, 5 Jan 2026 at 09:00, Support <support@app.example> wrote:
                > Could you send a picture?
                --b
                Content-Type: image/png; name="%s"
                Content-Transfer-Encoding: base64

                %s
                --b--
                """.formatted(
                        UUID.randomUUID(),
                        name,
                        Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(new byte[bytes])));
    }

    public static String userUnknown(String address) {
        return report(address, "failed", "5.1.1", "550 5.1.1 no such user");
    }

    /** The same bounce as our server passes it on from a stranger. */
    public static String unproven(String address) {
        return received("from mx.far.example (mx.far.example [203.0.113.9])") + userUnknown(address);
    }

    /** A Received field of our Postfix, with its line end. */
    public static String received(String from) {
        return "Received: " + from
                + "\r\n\tby mail.app.example (Postfix) with ESMTP id 4F2A1; Mon, 5 Jan 2026 10:30:00 +0100\r\n";
    }

    public static String report(String address, String action, String status, String diagnostic) {
        return crlf("""
                From: MAILER-DAEMON@mail.app.example
                To: bounces@app.example
                Subject: Delivery report
                Message-ID: <%s@mail.app.example>
                Content-Type: multipart/report; report-type=delivery-status; boundary=b

                --b
                Content-Type: message/delivery-status

                Reporting-MTA: dns; mail.app.example

                Final-Recipient: rfc822; %s
                Action: %s
                Status: %s
                Diagnostic-Code: smtp; %s

                --b
                Content-Type: text/rfc822-headers

                Message-ID: <original@app.example>

                --b--
                """.formatted(UUID.randomUUID(), address, action, status, diagnostic));
    }

    public static String complaint(String address, String messageId) {
        return crlf("""
From: feedback@provider.example
To: abuse@app.example
Subject: Abuse report %s
Content-Type: multipart/report; report-type=feedback-report; boundary=b

--b
Content-Type: message/feedback-report

Feedback-Type: abuse
Original-Rcpt-To: %s

--b
Content-Type: text/rfc822-headers

Message-ID: %s

--b--
""".formatted(UUID.randomUUID(), address, messageId));
    }

    public static String crlf(String text) {
        return text.replace("\n", "\r\n");
    }
}
