package io.mailweir.link.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place to listen on, written {@code HOST:PORT} or {@code unix:PATH}. Port 0 takes any free one. */
public sealed interface Endpoint {
    /** A TCP port. */
    record Tcp(String host, int port) implements Endpoint {
        @Override
        public SocketAddress address() {
            return new InetSocketAddress(host, port);
        }

        /** Where a client on this machine finds it. */
        public Tcp local() {
            return new Tcp(host.equals("0.0.0.0") || host.equals("[::]") ? "127.0.0.1" : host, port);
        }

        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** A UNIX socket. Anyone who may enter its folder may connect, as with Postfix's own sockets. */
    record Unix(Path path) implements Endpoint {
        @Override
        public SocketAddress address() {
            return UnixDomainSocketAddress.of(path);
        }

        @Override
        public String toString() {
            return "unix:" + path;
        }
    }

    SocketAddress address();

    static Endpoint parse(String text) {
        if (text.startsWith("unix:") && text.length() > 5) {
            return new Unix(Path.of(text.substring(5)));
        }
        Matcher tcp = Pattern.compile("([\\w.-]++|\\[[\\w:.%]++]):(\\d{1,5})").matcher(text);
        if (!tcp.matches() || Integer.parseInt(tcp.group(2)) > 65_535) {
            throw new IllegalArgumentException("\"" + text + "\" is not HOST:PORT, such as 127.0.0.1:8024");
        }
        return new Tcp(tcp.group(1), Integer.parseInt(tcp.group(2)));
    }

    /** Whether something accepts connections here. */
    default boolean answers() {
        try {
            SocketChannel.open(this instanceof Tcp tcp ? tcp.local().address() : address())
                    .close();
            return true;
        } catch (IOException | UnresolvedAddressException e) {
            return false;
        }
    }
}
