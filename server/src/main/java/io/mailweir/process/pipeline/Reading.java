package io.mailweir.process.pipeline;

import static java.util.Objects.requireNonNull;

import io.mailweir.api.Kind;
import io.mailweir.api.Mail;
import io.mailweir.core.Failure;
import io.mailweir.core.derive.Trail;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.core.mailstore.StoredMessage;
import io.mailweir.parser.MailReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stored mail's bytes, which are parsed at most once, and only when someone asks. */
final class Reading implements Supplier<Mail> {
    /** How it went. */
    enum Result {
        READ,
        UNREADABLE,
        MISSING
    }

    private final StoredMessage message;
    private final Supplier<InputStream> raw;
    private final boolean headerOnly;
    private final @Nullable Kind correctedKind;
    private @Nullable Mail mail;
    private @Nullable RuntimeException failure;

    Reading(StoredMessage message, Supplier<InputStream> raw) {
        this(message, raw, false, null);
    }

    private Reading(
            StoredMessage message, Supplier<InputStream> raw, boolean headerOnly, @Nullable Kind correctedKind) {
        this.message = message;
        this.raw = raw;
        this.headerOnly = headerOnly;
        this.correctedKind = correctedKind;
    }

    /** Another reading, which leaves the body alone. */
    Reading headerOnly() {
        return new Reading(message, raw, true, null);
    }

    /** Another reading, as the mail's flags ask for: the header alone after a ban, and else with its corrected kind. */
    Reading under(Flags flags) {
        return flags.banned() ? headerOnly() : new Reading(message, raw, false, flags.correctedKind());
    }

    private Mail read() throws IOException {
        if (!message.isWhole()) {
            Stub stub = Stub.read(raw.get());
            return headerOnly
                    ? stub.readHeader()
                    : new StubMail(stub, message.body().kept() == StoredMessage.Kept.TEXT);
        }
        return headerOnly ? MailReader.readHeader(MailReader.headerOf(raw.get())) : MailReader.read(raw.get());
    }

    /** Parses now. A failure of the store is thrown, since it says nothing about the mail. */
    Result parse() {
        if (mail == null && failure == null) {
            try {
                mail = correctedKind == null ? read() : MailWithVerdict.corrected(read(), correctedKind);
            } catch (Bodies.Missing e) {
                failure = new Trail.Gone(requireNonNull(e.getMessage()));
            } catch (Failure e) {
                throw e;
            } catch (IOException | RuntimeException | StackOverflowError e) {
                failure = new IllegalStateException("the mail could not be read: " + Failure.describe(e), e);
            }
        }
        if (mail == null) {
            return failure instanceof Trail.Gone ? Result.MISSING : Result.UNREADABLE;
        }
        return mail.problems().isEmpty() || mail.from() != null || mail.subject() != null
                ? Result.READ
                : Result.UNREADABLE;
    }

    @Nullable
    Mail orNull() {
        parse();
        return mail;
    }

    /** A mail that says nothing stands in for one that cannot be read. */
    Mail orEmpty() {
        parse();
        return mail != null ? mail : MailReader.readHeader(new byte[0]);
    }

    @Override
    public Mail get() {
        parse();
        if (mail == null) {
            throw requireNonNull(failure);
        }
        return mail;
    }
}
