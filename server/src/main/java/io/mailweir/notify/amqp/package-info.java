/** Publishes events to RabbitMQ. */
@NullMarked
package io.mailweir.notify.amqp;

import org.jspecify.annotations.NullMarked;
