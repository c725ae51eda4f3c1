/**
 * Internal: the new text of a mail, without quote and signature. Text and HTML both become lines, which one set of
 * rules reads with the wording in {@code replies.txt}. It trusts nothing in a mail, looks only a bounded way around
 * each line, and keeps what it is not sure of.
 */
@NullMarked
package io.mailweir.parser.reply;

import org.jspecify.annotations.NullMarked;
