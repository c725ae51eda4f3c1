package io.mailweir.access.imap;

/** A command's NO, with a response code of RFC 5530. No text of it comes from the peer. */
final class Refusal extends RuntimeException {
    Refusal(String code, String text) {
        super("[" + code + "] " + text, null, false, false);
    }
}
