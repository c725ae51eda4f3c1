package io.mailweir.notify.xmlrpc;

import static java.util.stream.Collectors.joining;

import io.mailweir.core.Failure;
import io.mailweir.core.Json;
import io.mailweir.core.jobs.Outcome;
import io.mailweir.notify.HttpTarget;
import io.mailweir.notify.Sender;
import io.mailweir.process.address.Decider;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.commons.text.StringEscapeUtils;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls {@code method(address, disabled, details)}. Any result succeeds, and a fault does not. */
public record XmlRpcSender(HttpTarget target, String method) implements Sender {
    public static final List<String> EVENTS = List.of(Decider.ADDRESS_DISABLED, Decider.ADDRESS_ENABLED);

    @Override
    public Outcome call(ObjectNode event) throws InterruptedException {
        if (!EVENTS.contains(event.path("type").asString())) {
            return new Outcome.Failed("XML-RPC tells only of " + String.join(" and ", EVENTS) + "; drop this job");
        }
        ObjectNode details =
                Json.read(Json.write(event.path("data")), ObjectNode.class).set("event", event.path("id"));
        String parameters = Stream.of(details.path("address"), details.path("disabled"), details)
                .map(each -> element("param", value(each)))
                .collect(joining());
        HttpTarget.Answer answer = target.post(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
                        + element("methodCall", element("methodName", text(method)) + element("params", parameters)),
                "content-type",
                "text/xml; charset=utf-8");
        return answer.isSuccess() ? outcome(answer.body()) : answer.outcome();
    }

    @Override
    public boolean carriesMail() {
        return false;
    }

    /** XML-RPC has no null, so such members are left out, and no number beyond 32 bits, so those go as text. */
    private static String value(JsonNode json) {
        String content = switch (json.getNodeType()) {
            case OBJECT ->
                element(
                        "struct",
                        json.propertyStream()
                                .filter(member -> !member.getValue().isNull())
                                .map(member -> element(
                                        "member", element("name", text(member.getKey())) + value(member.getValue())))
                                .collect(joining()));
            case ARRAY ->
                element(
                        "array",
                        element(
                                "data",
                                json.valueStream().map(XmlRpcSender::value).collect(joining())));
            case BOOLEAN -> element("boolean", json.booleanValue() ? "1" : "0");
            default -> element(json.isInt() ? "int" : "string", text(json.asString("")));
        };
        return element("value", content);
    }

    private static String element(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static String text(String text) {
        return StringEscapeUtils.escapeXml10(text);
    }

    private static Outcome outcome(String answer) {
        try {
            var factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            Element response =
                    parser.parse(new InputSource(new StringReader(answer))).getDocumentElement();
            Node fault = response.getElementsByTagName("fault").item(0);
            if (fault != null) {
                return new Outcome.Failed("fault: "
                        + fault.getTextContent()
                                .replaceAll("(?:\\s|faultCode|faultString)++", " ")
                                .strip());
            }
            return response.getTagName().equals("methodResponse")
                    ? new Outcome.Done()
                    : new Outcome.Failed("the answer is not XML-RPC");
        } catch (SAXException | IOException | ParserConfigurationException e) {
            return new Outcome.Failed("the answer is not XML-RPC of up to 64 kB: " + Failure.describe(e));
        }
    }

    @Override
    public String check() throws InterruptedException {
        return target.check();
    }

    @Override
    public void close() {
        target.close();
    }
}
