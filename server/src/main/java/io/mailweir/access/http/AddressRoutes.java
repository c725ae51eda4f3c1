package io.mailweir.access.http;

import static java.util.Objects.requireNonNullElse;

import io.mailweir.access.token.Scope;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.Envelope;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.AddressBook;
import io.mailweir.process.bounce.Reset;
import io.mailweir.process.bounce.SmtpFailure;
import java.io.IOException;
import java.util.List;

/** Looks addresses up, resets them, and takes the refusals that the application reports. */
public final class AddressRoutes {
    private static final int MAX_LOOKUP = 10_000;
    private static final int MAX_FAILURE_CHARS = 65_536;

    private final AddressBook addresses;
    private final Commands commands;

    public AddressRoutes(AddressBook addresses, Commands commands) {
        this.addresses = addresses;
        this.commands = commands;
    }

    public List<Route> routes() {
        return List.of(
                Route.post("/v1/addresses/lookup", Scope.READ, this::lookUp),
                Route.get("/v1/disabled-addresses", Scope.READ, this::listDisabled, "limit", "cursor"),
                Route.get("/v1/addresses/{address}", Scope.READ, this::show, "include_raw"),
                Route.post("/v1/addresses/{address}/reset", Scope.WRITE, this::reset),
                Route.post("/v1/smtp-failures", Scope.WRITE, this::reportFailure));
    }

    private void lookUp(Call call) throws IOException {
        Body body = call.body("addresses", "include_raw");
        List<Address> asked =
                body.texts("addresses", MAX_LOOKUP).stream().map(Address::of).toList();
        call.answerList(addresses.lookUp(asked, body.flag("include_raw")), null);
    }

    private void listDisabled(Call call) throws IOException {
        String after = requireNonNullElse(call.query("cursor"), "");
        call.answerPage(
                limit -> addresses.disabled(after, limit), Address::text, page -> addresses.lookUp(page, false));
    }

    private void show(Call call) throws IOException {
        call.answer(200, addresses.withHistory(call.address(), call.flag("include_raw")));
    }

    private void reset(Call call) throws IOException, InterruptedException {
        Address address = call.address();
        change(call, address, Reset.COMMAND, new Reset(address.text()));
    }

    private void reportFailure(Call call) throws IOException, InterruptedException {
        Body body = call.body("address", "code", "text");
        Address address = Call.address(body.text("address", Envelope.MAX_ADDRESS_BYTES));
        String text = body.has("text") ? body.text("text", MAX_FAILURE_CHARS) : "";
        change(
                call,
                address,
                SmtpFailure.COMMAND,
                new SmtpFailure(address.text(), body.number("code", 100, 599), text));
    }

    private <C extends Record> void change(Call call, Address address, Commands.Type<C> type, C command)
            throws IOException, InterruptedException {
        int status = call.run(commands, type, address.text(), command);
        call.answer(
                status, addresses.lookUp(List.of(address), false).findFirst().orElseThrow());
    }
}
