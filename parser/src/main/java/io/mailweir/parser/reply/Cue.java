package io.mailweir.parser.reply;

/** What a phrase in {@code replies.txt} means. The head of that file explains each. */
enum Cue {
    REPLY,
    FORWARD,
    ATTRIBUTION,
    WROTE,
    ORIGINAL,
    FORWARDED,
    FROM,
    SENT,
    DATE,
    TO,
    SUBJECT,
    FIELD,
    RAW_FIELD,
    INLINE,
    TAGLINE,
    DEVICE,
    HTML_QUOTE,
    HTML_INDENT,
    HTML_ATTRIBUTION,
    HTML_HISTORY,
    HTML_RULE,
    HTML_SIGNATURE
}
