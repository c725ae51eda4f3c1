package io.mailweir.torture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.app.Service;
import io.mailweir.app.config.ConfigFile;
import io.mailweir.testing.Derived;
import io.mailweir.testing.TestClock;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The service in a process of its own, with what a test needs to do harm: a clock that jumps, and mail that ends the process. */
public final class Victim {
    static final String POISON = "X-Poison";
    static final int POISONED = 99;

    private Victim() {}

    /** Each line of standard input says how many days the clock moves. */
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[args.length - 1].replace("--config=", ""));
        var clock = new TestClock();
        if (System.getenv("TORTURE_COMMIT_LATE") != null) {
            LateCommits.install();
        }
        Extension<Boolean> poison = Derived.of(new Fact<>("poisoned", Boolean.class), 1, reader -> {
            if (!reader.mail().headers(POISON).isEmpty() && Files.notExists(file.resolveSibling("cure"))) {
                Runtime.getRuntime().halt(POISONED);
            }
            return false;
        });
        Service service = Service.start(ConfigFile.load(file, System.getenv()), clock, List.of(poison), List.of());
        LateCommits.begin();
        System.err.println("ready: victim, " + service.listeners() + ";");
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(days -> clock.advance(Duration.ofDays(Long.parseLong(days))));
        Runtime.getRuntime().halt(0);
    }
}
