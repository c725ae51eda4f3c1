package io.mailweir.api;

/** Why a delivery failed. Later versions may add reasons, so decide by {@link #blame()} where you can. */
public enum Reason implements Term {
    USER_UNKNOWN(Blame.RECIPIENT),
    USER_MOVED(Blame.RECIPIENT),
    MAILBOX_DISABLED(Blame.RECIPIENT),
    MAILBOX_FULL(Blame.RECIPIENT),
    DOMAIN_UNKNOWN(Blame.RECIPIENT),
    DOMAIN_TAKES_NO_MAIL(Blame.RECIPIENT),

    UNREACHABLE(Blame.NETWORK),
    EXPIRED(Blame.NETWORK),
    ROUTING_LOOP(Blame.NETWORK),

    BLOCKED(Blame.SENDER),
    REVERSE_DNS(Blame.SENDER),
    AUTHENTICATION_FAILED(Blame.SENDER),
    SENDER_REJECTED(Blame.SENDER),
    LOGIN_FAILED(Blame.SENDER),
    RELAY_DENIED(Blame.SENDER),
    TLS_FAILED(Blame.SENDER),
    RATE_LIMITED(Blame.SENDER),
    GREYLISTED(Blame.SENDER),
    POLICY(Blame.SENDER),

    SPAM(Blame.CONTENT),
    VIRUS(Blame.CONTENT),
    TOO_LARGE(Blame.CONTENT),
    CONTENT_REJECTED(Blame.CONTENT),
    UNSUBSCRIBED(Blame.CONTENT),

    SYSTEM_ERROR(Blame.UNKNOWN),
    UNKNOWN(Blame.UNKNOWN);

    private final Blame blame;

    Reason(Blame blame) {
        this.blame = blame;
    }

    /** Whose fault a failure for this reason is. */
    public Blame blame() {
        return blame;
    }
}
