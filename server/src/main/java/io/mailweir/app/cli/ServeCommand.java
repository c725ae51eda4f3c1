package io.mailweir.app.cli;

import io.mailweir.app.Service;
import io.mailweir.app.config.Config;
import java.time.Clock;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

@Command(description = "Runs the service until it gets SIGTERM or SIGINT. Logs go to standard error.")
final class ServeCommand extends ConfiguredCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        Config config = serviceConfig();
        Service service = Service.start(config, Clock.systemUTC());
        onSignal(() -> {
            LOG.info("stopping");
            service.close();
        });
        LOG.info("ready: {}; {}", service.listeners(), config.store());
        return awaitSignal();
    }

    /** Makes a signal stop the process in good order, and so with status 0. */
    static Thread onSignal(Runnable stop) {
        var hook = new Thread(() -> {
            stop.run();
            Runtime.getRuntime().halt(0);
        });
        Runtime.getRuntime().addShutdownHook(hook);
        return hook;
    }

    static int awaitSignal() throws InterruptedException {
        new CountDownLatch(1).await();
        return 0;
    }
}
