package io.mailweir.notify;

/** Tells a subscriber of events, in the protocol of its URL. */
public interface Sender extends Subscription.Callback, AutoCloseable {
    /** Says what answers, or throws a {@link Failure}. No event is sent. */
    String check() throws InterruptedException;

    /** Does what is better done before the first event. It may take long, and throw a {@link Failure}. */
    default void prepare() {}

    @Override
    void close();
}
