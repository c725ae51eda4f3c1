package io.mailweir.process.bounce;

import io.mailweir.core.derive.Commands;

/** Enables an address, and stops the bounces received so far from counting. */
public record Reset(String address) {
    public static final Commands.Type<Reset> COMMAND = new Commands.Type<>("reset", Reset.class);
}
