package io.mailweir.parser.notice;

import io.mailweir.api.Kind;
import io.mailweir.api.Recipient;

/** What became of our mail for one recipient: it bounced, is delayed or was delivered. */
record Outcome(Kind kind, Recipient recipient) {}
