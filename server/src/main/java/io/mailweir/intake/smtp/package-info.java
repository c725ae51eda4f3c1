/**
 * Receives mail by LMTP (RFC 2033) and SMTP (RFC 5321), and never sends any. LMTP trusts its peer to be our own mail
 * server and takes every recipient. SMTP trusts nobody. 250 after the data means that the mail is on disk.
 */
@NullMarked
package io.mailweir.intake.smtp;

import org.jspecify.annotations.NullMarked;
