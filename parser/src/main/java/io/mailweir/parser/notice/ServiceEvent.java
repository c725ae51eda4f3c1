package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.parser.mime.Header;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the JSON in which Amazon SES mails its bounces, complaints and deliveries through SNS. */
final class ServiceEvent {
    private static final String RULE = "an event of Amazon SES";

    private ServiceEvent() {}

    static Optional<Finding> read(Context context) {
        String text = context.layout().text().stripLeading();
        if (!text.startsWith("{") || !(text.contains("notificationType") || text.contains("eventType"))) {
            return Optional.empty();
        }
        try {
            // Sendmail breaks a long line with "!", and SNS may put the event in a string of its own envelope.
            JsonNode outer = firstValue(text.replace("!\n ", "").replace("\n", ""));
            return finding(
                    outer.path("Message").isString()
                            ? firstValue(outer.path("Message").stringValue())
                            : outer,
                    context.diagnoser());
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private static JsonNode firstValue(String json) {
        return JsonMapper.shared()
                .reader()
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(json);
    }

    private static Optional<Finding> finding(JsonNode event, Diagnoser diagnoser) {
        Finding finding = switch (event.path("notificationType")
                .asString(event.path("eventType").asString(""))) {
            case "Bounce" -> failures(Kind.BOUNCE, event.at("/bounce/bouncedRecipients"), diagnoser);
            case "DeliveryDelay" -> failures(Kind.DELAY, event.at("/deliveryDelay/delayedRecipients"), diagnoser);
            case "Complaint" ->
                FeedbackReport.complaint(
                        event.at("/complaint/complainedRecipients")
                                .valueStream()
                                .flatMap(each -> Addresses.of(text(each, "emailAddress")).stream())
                                .toList(),
                        FeedbackReport.reason(text(event.path("complaint"), "complaintFeedbackType")),
                        "complaintFeedbackType");
            case "Delivery" -> {
                Diagnosis success = Diagnosis.ofSuccess(null, text(event.path("delivery"), "smtpResponse"));
                yield new Finding(
                        Kind.DELIVERED,
                        RULE,
                        event.at("/delivery/recipients")
                                .valueStream()
                                .map(each -> success.about(Addresses.only(each.asString("")), null))
                                .toList());
            }
            default -> Finding.NOTHING;
        };
        String originalId = new Header(
                        List.of(new Header.Field("id", text(event.at("/mail/commonHeaders"), "messageId"))))
                .messageId("id");
        return finding.recipients().isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(finding.kind(), RULE, finding.recipients(), originalId));
    }

    private static Finding failures(Kind kind, JsonNode recipients, Diagnoser diagnoser) {
        return new Finding(
                kind,
                RULE,
                recipients
                        .valueStream()
                        .map(each -> diagnoser
                                .report(
                                        text(each, "status"),
                                        text(each, "diagnosticCode").replaceFirst("^smtp; ?", ""),
                                        List::of)
                                .about(Addresses.only(text(each, "emailAddress")), null))
                        .toList());
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asString("").replace("\0", "");
    }
}
