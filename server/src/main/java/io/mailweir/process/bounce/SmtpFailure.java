package io.mailweir.process.bounce;

import io.mailweir.core.derive.Commands;

/** A refusal that the application got while it was sending. */
public record SmtpFailure(String address, int code, String text) {
    public static final Commands.Type<SmtpFailure> COMMAND = new Commands.Type<>("smtp_failure", SmtpFailure.class);
}
