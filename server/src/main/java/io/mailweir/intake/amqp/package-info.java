/**
 * Takes mail, failures and resets from RabbitMQ, and hands it mail in edge mode. It trusts whoever may publish there as
 * it would a token. A message is acknowledged once it is in the store, or in the queue of dead letters.
 */
@NullMarked
package io.mailweir.intake.amqp;

import org.jspecify.annotations.NullMarked;
