package io.mailweir.access.imap;

import static java.util.Objects.requireNonNull;

import io.mailweir.access.imap.syntax.Input;
import io.mailweir.access.imap.syntax.Output;
import io.mailweir.access.imap.syntax.Request;
import io.mailweir.access.imap.syntax.RequestParser;
import io.mailweir.core.Failure;
import io.mailweir.core.mailstore.Trace;
import io.mailweir.core.mailstore.WayIn;
import io.mailweir.core.token.Scope;
import io.mailweir.link.net.Peer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's conversation: its state, and which command is allowed in it. No response quotes the peer but for its tag. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int MAX_BYTES_BEFORE_SIGN_IN = 2_048;
    private static final int MAX_COMMAND_BYTES = 65_536;
    private static final int MAX_MISTAKES = 20;

    private static final String DONE = "Done";

    private final Backend backend;
    private final @Nullable Supplier<SSLContext> tls;
    private final Peer peer;
    private final Output out;
    private final SignIn signIn;
    private Input in;
    private @Nullable SelectedFolder selected;
    private int mistakes;
    private boolean open = true;

    Session(Backend backend, @Nullable Supplier<SSLContext> tls, Peer peer) {
        this.backend = backend;
        this.tls = tls;
        this.peer = peer;
        this.out = new Output(peer::write);
        this.signIn = new SignIn(backend, peer);
        this.in = newInput();
    }

    private Input newInput() {
        return new Input(new BufferedInputStream(peer.input(), 512), out);
    }

    void run() throws IOException {
        out.line("* OK [CAPABILITY " + capabilities() + "] Mailweir");
        try {
            while (open) {
                out.flush();
                peer.setBusy(false);
                in.begin(signIn.isDone() ? MAX_COMMAND_BYTES : MAX_BYTES_BEFORE_SIGN_IN);
                converse();
            }
        } catch (Input.Overlong e) {
            out.line("* BYE [TOOBIG] " + e.getMessage());
        } catch (EOFException e) {
            if (peer.interruption() == null) {
                throw e;
            }
            out.line(
                    peer.interruption() == Peer.Interruption.TIMEOUT
                            ? "* BYE Idle for too long"
                            : "* BYE [UNAVAILABLE] Shutting down");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        out.flush();
    }

    private void converse() throws IOException, InterruptedException {
        String tag = "*";
        Request request = null;
        String result;
        try {
            tag = in.tag();
            request = RequestParser.read(in);
            result = "OK " + obey(request);
            mistakes = 0;
        } catch (Input.Malformed e) {
            result = "BAD " + e.getMessage();
            mistakes++;
        } catch (Refusal e) {
            result = "NO " + e.getMessage();
        } catch (Failure e) {
            LOG.error("an IMAP client was told to try later: {}", e.getMessage());
            result = "NO [UNAVAILABLE] The store failed, try again later";
        }
        if (selected != null && request != null && open && !result.contains("[UNAVAILABLE]")) {
            selected.tellNews(mayRenumber(request));
        }
        out.line(tag + " " + result).flush();
        in.skipRest(signIn.isDone() ? 2 * backend.acceptance().maxMessageBytes() : MAX_BYTES_BEFORE_SIGN_IN);
        if (request == Request.Plain.STARTTLS && result.startsWith("OK")) {
            peer.startTls(requireNonNull(tls).get());
            in = newInput(); // what was sent before the handshake must not pass as protected
        } else if (mistakes == MAX_MISTAKES || signIn.hasFailedTooOften()) {
            leave("Too many errors");
        }
    }

    private static boolean mayRenumber(Request request) {
        return switch (request) {
            case Request.Fetch fetch -> fetch.choice().byUid();
            case Request.Store store -> store.choice().byUid();
            case Request.Find find -> find.byUid();
            default -> true;
        };
    }

    /** Returns the text of the OK. */
    private String obey(Request request) throws IOException, InterruptedException {
        if (signIn.isDone() && !signIn.visitor().may(Scope.READ)) {
            leave("The token was revoked");
            throw new Refusal("EXPIRED", "The token was revoked");
        }
        if (selected != null && !(request instanceof Request.Fetch)) {
            selected.closeContent();
        }
        switch (request) {
            case Request.Plain plain -> obey(plain);
            case Request.Login login -> {
                signIn.login(login.user(), login.password());
                return signedIn();
            }
            case Request.Authenticate sasl -> {
                signIn.authenticate(sasl, in, out);
                return signedIn();
            }
            case Request.Select select -> {
                return select(select);
            }
            case Request.Append append -> {
                return append(append);
            }
            case Request.Manage manage -> {
                signIn.visitor();
                FolderList.manage(manage);
            }
            case Request.ListFolders list -> {
                signIn.visitor();
                new FolderList(backend, out).list(list);
            }
            case Request.Status status ->
                new FolderList(backend, out).status(signIn.visitor().place(status.folder()), status.items());
            case Request.Find find -> new Searching(backend, selected()).run(find, out);
            case Request.Fetch fetch -> new Fetching(backend, selected(), out).run(fetch);
            case Request.Store store -> new Changes(backend, out).store(selected(), store);
            case Request.Expunge expunge -> new Changes(backend, out).expunge(selected(), expunge.choice());
            case Request.Move move
            when move.copies() -> {
                selected();
                throw new Refusal("CANNOT", "A mail is in one folder at a time; move it");
            }
            case Request.Move move ->
                new Changes(backend, out).move(selected(), move.choice(), FolderList.find(move.folder()));
        }
        return DONE;
    }

    private void obey(Request.Plain request) throws IOException, InterruptedException {
        switch (request) {
            case CAPABILITY -> out.line("* CAPABILITY " + capabilities());
            case NOOP -> {}
            case LOGOUT -> leave("Bye");
            case STARTTLS -> {
                if (!offersTls()) {
                    throw new Input.Malformed("STARTTLS is not offered now");
                }
            }
            case NAMESPACE -> {
                signIn.visitor();
                out.line("* NAMESPACE ((\"\" \"/\")) NIL NIL");
            }
            case IDLE -> new Idling(backend, signIn.visitor(), selected, out).until(in);
            case CHECK -> selected();
            case CLOSE, UNSELECT -> {
                if (!selected().isReadOnly() && request == Request.Plain.CLOSE) {
                    new Changes(backend, out).expunge(selected(), Request.Choice.ALL);
                }
                selected = null;
            }
        }
    }

    private String capabilities() throws IOException {
        return "IMAP4rev1 LITERAL+ IDLE UIDPLUS MOVE NAMESPACE SPECIAL-USE UNSELECT" + (offersTls() ? " STARTTLS" : "")
                + signIn.capabilities();
    }

    private boolean offersTls() {
        return tls != null && peer.tls() == null && !signIn.isDone();
    }

    private String signedIn() throws IOException {
        return "[CAPABILITY " + capabilities() + "] Signed in";
    }

    private String select(Request.Select request) throws IOException {
        selected = null;
        boolean readOnly = request.readOnly() || !signIn.visitor().may(Scope.WRITE);
        selected = new SelectedFolder(backend, signIn.visitor().place(request.folder()), readOnly, out);
        return (readOnly ? "[READ-ONLY] " : "[READ-WRITE] ") + DONE;
    }

    private String append(Request.Append request) throws IOException, InterruptedException {
        if (!signIn.visitor().may(Scope.WRITE)) {
            throw new Refusal("NOPERM", "Adding mail needs a token with the scope write");
        }
        peer.setBusy(true);
        return new Changes(backend, out)
                .append(
                        signIn.visitor().place(request.folder()),
                        request,
                        in,
                        new Trace(WayIn.IMAP, peer.address(), null, peer.tls()));
    }

    private SelectedFolder selected() {
        if (selected == null) {
            throw new Input.Malformed(signIn.isDone() ? "Select a folder first" : "Sign in first");
        }
        return selected;
    }

    private void leave(String why) throws IOException {
        out.line("* BYE " + why);
        open = false;
    }
}
