package example.concurrency;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/** Each connection gets a virtual thread, so one that is silent costs a few kilobytes and delays nobody. */
public final class ThreadPerConnection {
    private ThreadPerConnection() {}

    // sample
    static void serve(ServerSocket server) throws IOException {
        while (true) {
            Socket peer = server.accept();
            Thread.startVirtualThread(() -> {
                try (peer) {
                    peer.getInputStream().transferTo(peer.getOutputStream());
                } catch (IOException _) {
                    // Only this connection ends.
                }
            });
        }
    }
    // end

    public static void main(String[] args) throws IOException {
        List<Socket> peers = new ArrayList<>();
        try (var server = new ServerSocket(0, 200, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                serve(server);
                return true;
            }));
            while (peers.size() < 100) {
                peers.add(new Socket(server.getInetAddress(), server.getLocalPort()));
            }
            peers.getLast().getOutputStream().write('!');
            System.out.println("With 99 silent, the last is answered"
                    + (char) peers.getLast().getInputStream().read());
        } finally {
            for (Socket peer : peers) {
                peer.close();
            }
        }
    }
}
