package example.concurrency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A virtual thread that waits on a socket gives its carrier up, so blocking code needs no callbacks. */
public final class WaitOnSocket {
    private WaitOnSocket() {}

    // sample
    static String awaitLine(Socket socket) throws IOException {
        socket.setSoTimeout(5_000); // every wait has a deadline
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
    // end

    public static void main(String[] args) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(server.getInetAddress(), server.getLocalPort());
                var accepted = server.accept();
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> line = threads.submit(() -> awaitLine(accepted));
            System.out.println(
                    threads.submit(() -> "Another thread runs meanwhile.").get());
            client.getOutputStream().write("Hello\n".getBytes(UTF_8));
            System.out.println("The first has read: " + line.get());
        }
    }
}
