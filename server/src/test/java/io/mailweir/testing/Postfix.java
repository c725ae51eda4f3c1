package io.mailweir.testing;

import io.mailweir.core.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** A private Postfix on loopback that can reach no other machine. */
public final class Postfix implements AutoCloseable {
    private static final String POSTFIX = "/usr/sbin/postfix";

    private final Path folder;
    private final Endpoint smtp;

    /** Starts it with these lines added to {@code main.cf}, in which {@code /etc/postfix} stands for its own folder. */
    public Postfix(String settings, Map<String, String> files) throws IOException, InterruptedException {
        Programs.require(
                Files.isExecutable(Path.of(POSTFIX)), "the test with Postfix; to run it: sudo apt-get install postfix");
        Programs.require(
                Programs.ROOT, "the test with Postfix, which only root can start; to run it: sudo scripts/test");
        folder = Programs.openFolder("mailweir-postfix");
        smtp = new Endpoint.Tcp("127.0.0.1", Programs.freePort());
        Path etc = Files.createDirectory(folder.resolve("etc"));
        Files.createDirectory(folder.resolve("queue"));
        Files.writeString(
                etc.resolve("main.cf"), """
                compatibility_level = 3.6
                queue_directory = %1$s/queue
                data_directory = %1$s/data
                maillog_file = %1$s/log
                maillog_file_prefixes = %1$s
                myhostname = mail.app.example
                mydestination =
                alias_maps =
                inet_interfaces = 127.0.0.1
                inet_protocols = ipv4
                mynetworks = 127.0.0.0/8
                smtpd_peername_lookup = no
                smtp_dns_support_level = disabled
                """.formatted(folder) + settings.replace("/etc/postfix", etc.toString()));
        Files.writeString(etc.resolve("master.cf"), smtp + """
                 inet n - n - - smtpd
                cleanup unix n - n - 0 cleanup
                qmgr unix n - n 300 1 qmgr
                rewrite unix - - n - - trivial-rewrite
                bounce unix - - n - 0 bounce
                defer unix - - n - 0 bounce
                trace unix - - n - 0 bounce
                proxymap unix - - n - - proxymap
                smtp unix - - n - - smtp
                lmtp unix - - n - - lmtp
                error unix - - n - - error
                retry unix - - n - - error
                scache unix - - n - 1 scache
                anvil unix - - n - 1 anvil
                postlog unix-dgram n - n - 1 postlogd
                """);
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(etc.resolve(file.getKey()), file.getValue());
        }
        control("start");
    }

    public Endpoint smtp() {
        return smtp;
    }

    public String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    /** Postfix's own command signals the pid in this instance's queue folder. */
    private void control(String action) throws IOException, InterruptedException {
        Programs.run(List.of(POSTFIX, "-c", folder.resolve("etc").toString(), action));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        control("stop");
        FileUtils.deleteQuietly(folder.toFile());
    }
}
