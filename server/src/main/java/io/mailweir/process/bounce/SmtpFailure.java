package io.mailweir.process.bounce;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.api.Blame;
import io.mailweir.api.Recipient;
import io.mailweir.core.Body;
import io.mailweir.core.derive.Commands;
import io.mailweir.parser.MailReader;
import io.mailweir.process.Address;
import java.util.List;

/**
 * A refusal that the application got while it was sending.
 *
 * @param probe whether it was we who got it, for a probe
 */
public record SmtpFailure(String address, int code, String text, boolean probe) {
    public static final Commands.Type<SmtpFailure> COMMAND = new Commands.Type<>("smtp_failure", SmtpFailure.class);

    private static final int MAX_TEXT_CHARS = 65_536;

    /** Reads an application's JSON, or throws {@link BadInput}. */
    public static SmtpFailure parse(byte[] json) {
        Body body = Body.parse(json, List.of("address", "code", "text"));
        return new SmtpFailure(
                Address.in(body, "address").text(),
                body.number("code", 100, 599),
                requireNonNullElse(body.textOrNull("text", MAX_TEXT_CHARS), ""),
                false);
    }

    /** The sender vouches for a refusal, so it is the address's fault unless its words put the fault with us. */
    public boolean isAboutAddress() {
        Recipient details = read();
        // RFC 3463: these are about the mail system and the protocol, and a broken relay gives them for everyone.
        boolean aboutServer = details.blame() == Blame.UNKNOWN
                && String.valueOf(details.status()).matches("[45]\\.(?:3\\.\\d+|5\\.[12])");
        return !aboutServer
                && (code == 450 || code >= 500)
                && !details.blame().isOurs()
                && !DisabledList.isOwnRefusal(details);
    }

    Recipient read() {
        return MailReader.readRefusal(address, code, text);
    }
}
