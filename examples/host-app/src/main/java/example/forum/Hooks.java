package example.forum;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.mailweir.client.AddressStatus;
import io.mailweir.client.Event;
import io.mailweir.client.Webhooks;
import jakarta.mail.MessagingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.SignatureException;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.SAXException;

/** Where the site hears that an address was disabled or enabled. */
record Hooks(Collection<Account> accounts, Mailer mailer, String secret) {
    private static final int MAX_BYTES = 4 << 20;

    Answer webhook(HttpExchange call) throws IOException, MessagingException {
        try {
            Event event = new Webhooks(secret)
                    .verify(
                            call.getRequestHeaders()::getFirst,
                            call.getRequestBody().readNBytes(MAX_BYTES));
            if (event.type().startsWith("address.")) {
                AddressStatus status = event.address().orElseThrow();
                changed(status.address(), status.disabled(), status.revision());
            }
            return Answer.text(200, "Thanks");
        } catch (SignatureException _) {
            return Answer.text(401, "The signature is wrong");
        }
    }

    /** {@code address_changed(address, disabled, details)}. XML-RPC is not signed, so the URL has the secret as its password. */
    Answer xmlRpc(HttpExchange call) throws IOException, MessagingException {
        String expected = "Basic " + Base64.getEncoder().encodeToString(("mailweir:" + secret).getBytes(UTF_8));
        if (!MessageDigest.isEqual(
                expected.getBytes(UTF_8),
                String.valueOf(call.getRequestHeaders().getFirst("Authorization"))
                        .getBytes(UTF_8))) {
            return Answer.text(401, "The password is wrong");
        }
        try {
            Document xml = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(call.getRequestBody().readNBytes(MAX_BYTES)));
            XPath path = XPathFactory.newInstance().newXPath();
            changed(
                    path.evaluate("//param[1]", xml),
                    path.evaluate("//param[2]", xml).equals("1"),
                    Long.parseLong(path.evaluate("//param[3]/value/struct/member[name='revision']/value", xml)));
        } catch (ParserConfigurationException | SAXException | XPathExpressionException _) {
            return Answer.text(400, "That is no call");
        }
        return new Answer(
                200,
                Map.of("Content-Type", "text/xml"),
                "<methodResponse><params><param><value><boolean>1</boolean></value></param></params></methodResponse>");
    }

    private void changed(String address, boolean disabled, long revision) throws MessagingException {
        for (Account account : accounts) {
            account.update(address, disabled, revision);
            mailer.notifyOthers(account);
        }
    }
}
