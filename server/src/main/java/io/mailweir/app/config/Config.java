package io.mailweir.app.config;

import io.mailweir.access.imap.ImapSettings;
import io.mailweir.api.Term;
import io.mailweir.core.amqp.Broker;
import io.mailweir.core.db.Dialect;
import io.mailweir.core.net.Endpoint;
import io.mailweir.intake.smtp.SmtpSettings;
import io.mailweir.intake.source.SourceSettings;
import io.mailweir.notify.SubscriberSettings;
import io.mailweir.notify.handler.HandlerSettings;
import io.mailweir.notify.probe.RelaySettings;
import io.mailweir.process.bounce.BounceSettings;
import io.mailweir.process.pipeline.Mailboxes;
import io.mailweir.process.priority.PrioritySettings;
import io.mailweir.process.retention.RetentionSettings;
import io.mailweir.process.returnpath.ReturnPathSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every setting of the service.
 *
 * @param receivers the LMTP and SMTP listeners that are not off
 */
public record Config(
        Path dataDir,
        LogFormat logFormat,
        Dialect store,
        long maxMessageBytes,
        int maxBacklog,
        Endpoint.Tcp http,
        AdminToken adminToken,
        List<SmtpSettings> receivers,
        List<ImapSettings> imap,
        @Nullable Endpoint socketmap,
        @Nullable Broker rabbitmq,
        BounceSettings bounces,
        @Nullable ReturnPathSettings returnPath,
        @Nullable RelaySettings relay,
        Mailboxes mailboxes,
        PrioritySettings priority,
        RetentionSettings retention,
        List<SourceSettings> sources,
        List<SubscriberSettings> subscribers,
        HandlerSettings handlers,
        Rereading rereading) {

    /** How the service writes its log. */
    public enum LogFormat implements Term {
        TEXT,
        JSON
    }

    /** The same store, with no way in but HTTP on a free port of this machine. */
    public Config withoutListeners() {
        return new Config(
                dataDir,
                logFormat,
                store,
                maxMessageBytes,
                maxBacklog,
                new Endpoint.Tcp("127.0.0.1", 0),
                adminToken,
                List.of(),
                List.of(),
                null,
                null,
                bounces,
                returnPath,
                null,
                mailboxes,
                priority,
                retention,
                List.of(),
                subscribers,
                handlers,
                rereading);
    }

    /** Where to listen, by the name of each listener's section. */
    public Map<String, Endpoint> endpoints() {
        Map<String, Endpoint> endpoints = new LinkedHashMap<>();
        endpoints.put("http", http);
        receivers.forEach(receiver -> endpoints.put(receiver.protocol().id(), receiver.listen()));
        imap.forEach(listener -> endpoints.put(listener.section(), listener.listen()));
        if (socketmap != null) {
            endpoints.put("socketmap", socketmap);
        }
        return endpoints;
    }
}
