package io.mailweir.process.bounce;

import io.mailweir.core.derive.Commands;

/** Lets the held bounce count that the mail with this hash has brought for an address. */
public record Release(String address, String hash) {
    public static final Commands.Type<Release> COMMAND = new Commands.Type<>("release", Release.class);
}
