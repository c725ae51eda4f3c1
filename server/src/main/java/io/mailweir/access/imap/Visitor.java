package io.mailweir.access.imap;

import io.mailweir.core.token.Scope;
import io.mailweir.process.folder.Place;

/** Who has signed in. The token is asked about again for each command, so that revoking it ends its sessions. */
final class Visitor {
    private final Backend backend;
    private final String mailbox;
    private final String token;

    Visitor(Backend backend, String mailbox, String token) {
        this.backend = backend;
        this.mailbox = mailbox;
        this.token = token;
    }

    boolean may(Scope needed) {
        return backend.acceptance().mailboxes().addresses().containsKey(mailbox)
                && backend.tokens().scopesIn(mailbox, token).stream().anyMatch(scope -> scope.includes(needed));
    }

    Place place(String folder) {
        return new Place(mailbox, FolderList.find(folder));
    }
}
