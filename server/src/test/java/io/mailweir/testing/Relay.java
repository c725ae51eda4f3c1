package io.mailweir.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mailweir.link.net.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.IOUtils;

/** Stands between a client and a server on loopback, and cuts, silences or holds up their connections. */
public final class Relay implements AutoCloseable {
    private record Trap(String text, Callable<?> action) {}

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final Queue<String> said = new ConcurrentLinkedQueue<>();
    private final AtomicReference<Trap> trap = new AtomicReference<>();
    private volatile long bytesUntilCut = Long.MAX_VALUE;

    public Relay(Endpoint.Tcp server) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    var upstream = new Socket(server.host(), server.port());
                    sockets.add(client);
                    Thread.startVirtualThread(() -> copy(client, upstream, true));
                    Thread.startVirtualThread(() -> copy(upstream, client, false));
                }
            } catch (IOException _) {
                // It was closed.
            }
        });
    }

    public Endpoint endpoint() {
        return new Endpoint.Tcp("127.0.0.1", listener.getLocalPort());
    }

    /** All that clients have sent. */
    public String said() {
        return String.join("", said);
    }

    public int connections() {
        return sockets.size();
    }

    /** Ends each connection once the server has sent this much on it. */
    public void cutEachAfter(long bytes) {
        bytesUntilCut = bytes;
    }

    /** The present connections stay open, and carry nothing more. */
    public void silence() {
        silenced.addAll(sockets);
    }

    /** Runs an action just before the server gets the first command that holds a text. */
    public void before(String text, Callable<?> action) {
        trap.set(new Trap(text, action));
    }

    private void copy(Socket from, Socket to, boolean fromClient) {
        try (from;
                to) {
            byte[] buffer = new byte[4096];
            long sent = 0;
            for (int count;
                    (fromClient || sent < bytesUntilCut)
                            && (count = from.getInputStream().read(buffer)) >= 0;
                    sent += count) {
                if (fromClient) {
                    String text = new String(buffer, 0, count, ISO_8859_1);
                    said.add(text);
                    Trap set = trap.get();
                    if (set != null && text.contains(set.text()) && trap.compareAndSet(set, null)) {
                        set.action().call();
                    }
                }
                if (!silenced.contains(fromClient ? from : to)) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        } catch (IOException _) {
            // Either side may hang up.
        } catch (Exception e) {
            throw new AssertionError(e);
        } finally {
            sockets.remove(fromClient ? from : to);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sockets.forEach(IOUtils::closeQuietly);
    }
}
