package io.mailweir.process.address;

import io.mailweir.core.derive.Commands;
import java.util.List;

/**
 * The command that settles some addresses. Any that is no longer unconfirmed is passed over.
 *
 * @param confirmed true disables them, and false resets them
 */
record Confirmation(List<String> addresses, boolean confirmed) {
    static final Commands.Type<Confirmation> COMMAND = new Commands.Type<>("confirm", Confirmation.class);
}
