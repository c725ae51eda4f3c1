package io.mailweir.link.net;

import io.mailweir.core.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A listening socket that nothing serves yet. The service binds all of them before it serves any.
 *
 * @param endpoint where it listens, with the port that was really taken
 */
public record Binding(ServerSocketChannel channel, Endpoint endpoint) implements Closeable {
    private static final int BACKLOG = 1024;
    private static final int FILE_TYPE = 0170000;
    private static final int SOCKET = 0140000;

    /** Binds the endpoint, or throws a {@link Failure} that names the setting to change. */
    public static Binding open(Endpoint endpoint, String setting) {
        try {
            return switch (endpoint) {
                case Endpoint.Tcp tcp -> {
                    ServerSocketChannel channel = bind(ServerSocketChannel.open(), tcp);
                    yield new Binding(
                            channel,
                            new Endpoint.Tcp(tcp.host(), channel.socket().getLocalPort()));
                }
                case Endpoint.Unix unix -> {
                    if (isSocket(unix.path()) && !unix.answers()) {
                        Files.delete(unix.path()); // left by a process that was killed
                    }
                    ServerSocketChannel channel = bind(ServerSocketChannel.open(StandardProtocolFamily.UNIX), unix);
                    Files.setPosixFilePermissions(unix.path(), PosixFilePermissions.fromString("rw-rw-rw-"));
                    yield new Binding(channel, unix);
                }
            };
        } catch (IOException | UnresolvedAddressException e) {
            String cause = Failure.describe(e);
            String cure = cause.contains("in use") ? "stop the program that has it, or change " : "change ";
            throw new Failure("cannot listen on " + endpoint + ": " + cause + "; " + cure + setting, e);
        }
    }

    private static ServerSocketChannel bind(ServerSocketChannel channel, Endpoint endpoint) throws IOException {
        try {
            return channel.bind(endpoint.address(), BACKLOG);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static boolean isSocket(Path path) throws IOException {
        return Files.exists(path) && ((int) Files.getAttribute(path, "unix:mode") & FILE_TYPE) == SOCKET;
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            channel.close();
            if (endpoint instanceof Endpoint.Unix unix) {
                Files.deleteIfExists(unix.path());
            }
        }
    }
}
