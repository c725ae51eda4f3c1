/** Connections to RabbitMQ. Each exchange with the broker has a deadline, and what is published is confirmed. */
@NullMarked
package io.mailweir.link.amqp;

import org.jspecify.annotations.NullMarked;
