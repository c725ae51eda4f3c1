package io.mailweir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import io.mailweir.core.Json;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes each entry of the log as a JSON object on a line of its own. */
final class JsonLog extends EncoderBase<ILoggingEvent> {
    private JsonLog() {}

    static void install() {
        var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        ((ConsoleAppender<ILoggingEvent>) root.getAppender("stderr")).setEncoder(new JsonLog());
    }

    @Override
    public byte[] encode(ILoggingEvent entry) {
        ObjectNode line = Json.object()
                .put("time", entry.getInstant().toString())
                .put("level", entry.getLevel().toString())
                .put("message", entry.getFormattedMessage());
        if (entry.getThrowableProxy() != null) {
            line.put("error", ThrowableProxyUtil.asString(entry.getThrowableProxy()));
        }
        return (line + "\n").getBytes(UTF_8);
    }

    @Override
    public byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
        return new byte[0];
    }
}
