package io.mailweir.app;

import io.mailweir.access.http.AddressRoutes;
import io.mailweir.access.http.ConversationRoutes;
import io.mailweir.access.http.DisabledRoutes;
import io.mailweir.access.http.IngestRoutes;
import io.mailweir.access.http.MessageRoutes;
import io.mailweir.access.http.PrivacyRoutes;
import io.mailweir.access.http.ProbeRoutes;
import io.mailweir.access.http.ReturnPathRoutes;
import io.mailweir.access.http.Route;
import io.mailweir.access.http.SenderRoutes;
import io.mailweir.access.http.StatisticsRoutes;
import io.mailweir.app.config.Config;
import io.mailweir.core.db.Database;
import io.mailweir.core.derive.Commands;
import io.mailweir.core.mailstore.Bodies;
import io.mailweir.process.bounce.AddressBook;
import io.mailweir.process.bounce.DisabledList;
import io.mailweir.process.bounce.ProbeLinks;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.Correspondences;
import io.mailweir.process.pipeline.MessageReader;
import io.mailweir.process.privacy.Erasure;
import io.mailweir.process.privacy.Export;
import io.mailweir.process.search.Indexer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** What the HTTP API reads and changes, and its routes over that. */
record Routes(
        Config config,
        Clock clock,
        Database database,
        Bodies bodies,
        Commands commands,
        Acceptance acceptance,
        MessageReader messages,
        Correspondences mails,
        DisabledList disabled) {
    List<Route> forMail(Indexer indexer) {
        return flat(
                new IngestRoutes(acceptance, messages).routes(),
                new MessageRoutes(messages, commands, indexer).routes(),
                new ConversationRoutes(database).routes(),
                new SenderRoutes(database, commands).routes(),
                new StatisticsRoutes(database, clock).routes());
    }

    List<Route> forAddresses() {
        var addresses = new AddressBook(database, bodies, config.bounces(), clock);
        return flat(
                new AddressRoutes(database, addresses, disabled, commands).routes(),
                new DisabledRoutes(disabled).routes(),
                new ReturnPathRoutes(config.returnPath(), database, clock).routes(),
                new ProbeRoutes(new ProbeLinks(database, commands, clock), database, config.relay()).routes(),
                new PrivacyRoutes(
                                new Export(database, addresses, messages, mails),
                                new Erasure(database, commands, bodies, mails),
                                config.mailboxes())
                        .routes());
    }

    @SafeVarargs
    static List<Route> flat(List<Route>... groups) {
        List<Route> all = new ArrayList<>();
        for (List<Route> group : groups) {
            all.addAll(group);
        }
        return all;
    }
}
