package io.mailweir.app.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.core.Json;
import io.mailweir.process.bounce.RecipientView;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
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

    /** RFC 4180, with a row for each recipient. The byte-order mark tells spreadsheets that it is UTF-8. */
    CSV {
        @Override
        String heading() {
            return "\uFEFFsource,kind,original_message_id,address,final_address,status,smtp_code,reason,blame,diagnostic,rule,problems\r\n";
        }

        @Override
        String lines(String source, Mail mail) {
            String start = cells(source, mail.kind().id(), mail.originalMessageId()) + ",";
            String end = "," + cells(String.join("; ", mail.problems())) + "\r\n";
            if (mail.recipients().isEmpty()) {
                return start + ",".repeat(7) + end;
            }
            return mail.recipients().stream()
                    .map(each -> start
                            + cells(
                                    each.address(),
                                    each.finalAddress(),
                                    each.status(),
                                    each.smtpCode(),
                                    each.reason().id(),
                                    each.blame().id(),
                                    each.diagnostic(),
                                    each.rule())
                            + end)
                    .collect(joining());
        }

        private static String cells(@Nullable Object... values) {
            return Arrays.stream(values)
                    .map(value -> value == null ? "" : Terminal.plain(value.toString()))
                    .map(text -> FORMULA.matcher(text).replaceAll("$1'").replace("\"", "\"\""))
                    .map(text -> text.isEmpty() ? "" : '"' + text + '"')
                    .collect(joining(","));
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
            return Terminal.plain("%-10s  %-36s  %-7s  %-21s  %-9s  %s"
                            .formatted(kind, address, status, reason, blame, source))
                    + "\n";
        }
    };

    /** Where a formula could begin: a cell, and after a semicolon, at which some locales split. It gets an apostrophe. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[ \"]{0,20}+[=+@-])");

    private record Line(
            String source,
            Kind kind,
            @Nullable String originalMessageId,
            List<RecipientView> recipients,
            List<String> problems) {}

    abstract String heading();

    abstract String lines(String source, Mail mail);
}
