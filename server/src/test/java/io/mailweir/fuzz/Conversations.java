package io.mailweir.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import io.mailweir.app.Service;
import io.mailweir.app.config.ConfigFile;
import io.mailweir.link.net.Listener;
import io.mailweir.testing.Http;
import io.mailweir.testing.Mails;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.slf4j.LoggerFactory;

/** A service for the life of the JVM, to which bytes are said over its sockets. */
final class Conversations {
    private static final ListAppender<ILoggingEvent> LOGGED = new ListAppender<>();
    private static Service service;

    private Conversations() {}

    private static Service start() throws IOException {
        Path folder = Files.createTempDirectory("mailweir-fuzz");
        Service started = Service.start(
                ConfigFile.parse("""
                data_dir = '.'
                hostname = 'fuzz'
                http = {listen = '127.0.0.1:0', admin_token = '%s'}
                lmtp.listen = 'unix:lmtp'
                smtp.listen = 'unix:smtp'
                imap.listen = 'unix:imap'
                socketmap.listen = 'unix:socketmap'
                """.formatted(Http.ADMIN_TOKEN), folder.resolve("mailweir.toml"), Map.of()),
                Clock.systemUTC());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            started.close();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        try (var http = new Http(started.endpoint("http"))) {
            http.ingest("", Mails.withAttachment("picture.png", 100));
            http.ingest("", Mails.plain("Plain"));
            http.awaitIdle();
        }
        LOGGED.start();
        ((Logger) LoggerFactory.getLogger(Listener.class)).addAppender(LOGGED);
        return started;
    }

    /** Returns all that the listener answers, and fails if its session has. */
    static synchronized String with(String listener, byte[] bytes) throws IOException {
        service = service == null ? start() : service;
        LOGGED.list.clear();
        var answer = new ByteArrayOutputStream();
        try (SocketChannel channel =
                SocketChannel.open(service.endpoint(listener).address())) {
            channel.write(ByteBuffer.wrap(bytes));
            channel.shutdownOutput();
            Channels.newInputStream(channel).transferTo(answer);
        } catch (IOException _) {
            // It has hung up before it had read everything.
        }
        assertThat(LOGGED.list)
                .map(event -> ThrowableProxyUtil.asString(event.getThrowableProxy()))
                .isEmpty();
        return answer.toString(ISO_8859_1);
    }
}
