package io.mailweir.link.net;

import io.mailweir.core.Failure;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts connections and gives each a thread, on which a protocol's session is plain blocking code. */
public final class Listener implements Closeable {
    /** What is spoken on the connections. */
    public interface Protocol {
        void serve(Peer peer) throws IOException;

        /** Says, in one short write, that there is no room for another connection. */
        void refuse(Peer peer) throws IOException;

        /** What a session runs on. */
        default Thread.Builder threads() {
            return Thread.ofVirtual();
        }
    }

    /** How long a shutdown waits for busy peers. */
    public static final Duration GRACE = Duration.ofSeconds(30);

    public static final int DEFAULT_MAX_CONNECTIONS = 12_000;

    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Duration TICK = Duration.ofMillis(250);

    private final Binding binding;
    private final Protocol protocol;
    private final int maxConnections;
    private final Set<Peer> peers = ConcurrentHashMap.newKeySet();
    private final Signal peerLeft = new Signal();
    private final Signal stopBegun = new Signal();
    private final Loop watchdog;
    private final Loop acceptor;
    private volatile boolean stopping;

    public Listener(String name, Binding binding, Protocol protocol, int maxConnections, Duration idleTimeout) {
        this.binding = binding;
        this.protocol = protocol;
        this.maxConnections = maxConnections;
        this.acceptor = new Loop(name + "-accept", new Signal(), TICK, this::accept);
        this.watchdog = new Loop(name + "-watchdog", stopBegun, TICK, () -> {
            peers.forEach(peer -> peer.watch(idleTimeout, stopping));
            return false;
        });
    }

    public Listener start() {
        acceptor.start();
        watchdog.start();
        return this;
    }

    private boolean accept() {
        SocketChannel channel;
        try {
            channel = binding.channel().accept();
        } catch (ClosedChannelException e) {
            return false;
        } catch (IOException e) {
            throw new Failure("cannot accept a connection: " + Failure.describe(e), e);
        }
        var peer = new Peer(channel);
        boolean admitted = peers.size() < maxConnections && peers.add(peer);
        (admitted ? protocol.threads() : Thread.ofVirtual()).start(() -> serve(channel, peer, admitted));
        return true;
    }

    private void serve(SocketChannel channel, Peer peer, boolean admitted) {
        try {
            if (binding.endpoint() instanceof Endpoint.Tcp) {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
            if (admitted) {
                protocol.serve(peer);
            } else {
                protocol.refuse(peer);
            }
        } catch (IOException e) {
            LOG.debug("a connection to {} ended: {}", binding.endpoint(), e.toString());
        } catch (RuntimeException e) {
            LOG.error("a session on {} failed", binding.endpoint(), e);
        } finally {
            peers.remove(peer);
            peer.close();
            peerLeft.raise();
        }
    }

    /** Takes no more connections and dismisses the peers that are not busy. */
    public void beginShutdown() throws IOException {
        binding.close();
        stopping = true;
        stopBegun.raise();
    }

    /** Waits for the busy peers, up to {@link #GRACE}. */
    @Override
    public void close() throws IOException {
        beginShutdown();
        acceptor.close();
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            for (long seen = peerLeft.count();
                    !peers.isEmpty() && System.nanoTime() < deadline;
                    seen = peerLeft.count()) {
                peerLeft.await(seen, TICK);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        peers.forEach(Peer::close);
        watchdog.close();
    }
}
