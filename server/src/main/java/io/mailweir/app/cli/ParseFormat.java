package io.mailweir.app.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.core.Csv;
import io.mailweir.core.Json;
import io.mailweir.core.Texts;
import io.mailweir.process.report.RecipientView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How {@code parse} prints. Each mail is printed as it comes, so columns have fixed widths. */
enum ParseFormat {
    JSON {
        @Override
        String heading() {
            return "";
        }

        @Override
        String lines(String source, Mail mail) {
            List<RecipientView> recipients =
                    mail.recipients().stream().map(RecipientView::of).toList();
            return Json.write(new Line(source, mail.kind(), mail.originalMessageId(), recipients, mail.problems()))
                    + "\n";
        }
    },

    /** A row for each recipient. */
    CSV {
        @Override
        String heading() {
            return Csv.START
                    + "source,kind,original_message_id,address,final_address,status,smtp_code,reason,blame,diagnostic,rule,problems\r\n";
        }

        @Override
        String lines(String source, Mail mail) {

            String problems = String.join("; ", mail.problems());
            return mail.recipients().isEmpty()
                    ? Csv.row(source, mail.kind(), mail.originalMessageId(), "", "", "", "", "", "", "", "", problems)
                    : mail.recipients().stream()
                            .map(each -> Csv.row(
                                    source,
                                    mail.kind(),
                                    mail.originalMessageId(),
                                    each.address(),
                                    each.finalAddress(),
                                    each.status(),
                                    each.smtpCode(),
                                    each.reason(),
                                    each.blame(),
                                    each.diagnostic(),
                                    each.rule(),
                                    problems))
                            .collect(joining());
        }
    },

    TABLE {
        @Override
        String heading() {
            return row("KIND", "ADDRESS", "STATUS", "REASON", "BLAME", "SOURCE");
        }

        @Override
        String lines(String source, Mail mail) {
            String where =
                    mail.problems().isEmpty() ? source : source + " (" + String.join("; ", mail.problems()) + ")";
            if (mail.recipients().isEmpty()) {
                return row(mail.kind().id(), "-", "-", "-", "-", where);
            }
            return mail.recipients().stream()
                    .map(recipient -> row(
                            mail.kind().id(),
                            requireNonNullElse(recipient.address(), "-"),
                            requireNonNullElse(recipient.status(), "-"),
                            recipient.reason().id(),
                            recipient.blame().id(),
                            where))
                    .collect(joining());
        }

        private static String row(
                String kind, String address, String status, String reason, String blame, String source) {
            return Texts.plain("%-10s  %-36s  %-7s  %-21s  %-9s  %s"
                            .formatted(kind, address, status, reason, blame, source))
                    + "\n";
        }
    };

    private record Line(
            String source,
            Kind kind,
            @Nullable String originalMessageId,
            List<RecipientView> recipients,
            List<String> problems) {}

    abstract String heading();

    abstract String lines(String source, Mail mail);
}
