/**
 * SMTP (RFC 5321) and LMTP (RFC 2033): a server that leaves every decision about a mail to its {@link io.mailweir.link.smtp.SmtpPolicy},
 * and a client for a relay. The server trusts no peer, and bounds each line, mail and number of mistakes.
 */
@NullMarked
package io.mailweir.link.smtp;

import org.jspecify.annotations.NullMarked;
