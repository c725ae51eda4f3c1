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
    private static final int MAX_KEY_CHARS = 200;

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
        call.answer(200, addresses.withHistory(valid(call.http().pathParam("address")), call.flag("include_raw")));
    }

    private void reset(Call call) throws IOException, InterruptedException {
        Address address = valid(call.http().pathParam("address"));
        change(call, address, Reset.COMMAND, new Reset(address.text()));
    }

    private void reportFailure(Call call) throws IOException, InterruptedException {
        Body body = call.body("address", "code", "text");
        Address address = valid(body.text("address", Envelope.MAX_ADDRESS_BYTES));
        String text = body.has("text") ? body.text("text", MAX_FAILURE_CHARS) : "";
        change(
                call,
                address,
                SmtpFailure.COMMAND,
                new SmtpFailure(address.text(), body.number("code", 100, 599), text));
    }

    private <C extends Record> void change(Call call, Address address, Commands.Type<C> type, C command)
            throws IOException, InterruptedException {
        String key = call.http().header("Idempotency-Key");
        if (key != null && (key.isEmpty() || key.length() > MAX_KEY_CHARS)) {
            throw Problem.badRequest("Idempotency-Key must have 1 to " + MAX_KEY_CHARS + " characters");
        }
        int status = switch (commands.run(type, address.text(), command, key)) {
            case APPLIED -> 200;
            case STORED -> 202;
            case KEY_REUSED -> throw new Problem(422, "this Idempotency-Key was used for a different request");
        };
        call.answer(
                status, addresses.lookUp(List.of(address), false).findFirst().orElseThrow());
    }

    private static Address valid(String text) {
        Address address = Address.of(text);
        if (!address.isValid()) {
            throw Problem.badRequest("expected a mail address, such as ann@example.org");
        }
        return address;
    }
}
