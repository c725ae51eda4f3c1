package io.mailweir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.Json;
import io.mailweir.core.Texts;
import java.io.BufferedOutputStream;
import java.io.Console;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Map;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A command's streams and environment. Text from mail is printed as text: it cannot move the cursor or add a row. */
final class Terminal {
    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private final Map<String, String> environment;

    Terminal(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this.in = in;
        this.out = new PrintStream(new BufferedOutputStream(out, 64 << 10), false, UTF_8);
        this.err = new PrintStream(err, true, UTF_8);
        this.environment = environment;
    }

    InputStream in() {
        return in;
    }

    /** Standard output, for bytes that are meant for a file or a program. */
    PrintStream out() {
        return out;
    }

    PrintWriter writer() {
        return new PrintWriter(out, true, UTF_8);
    }

    Map<String, String> environment() {
        return environment;
    }

    void line(String text) {
        out.println(Texts.plain(text));
    }

    void json(Object value) {
        out.println(Json.write(value));
    }

    /** A remark beside the result, which a pipe does not get. */
    void note(String text) {
        out.flush();
        err.println(Texts.plain(text));
    }

    /** A bar on standard error. Where nobody watches, it is drawn seldom and on lines of its own. */
    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null again where there is no terminal
    ProgressBar progress(String task) {
        Console console = System.console();
        boolean watched = console != null && console.isTerminal();
        return new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(-1)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(watched ? 200 : 5_000)
                .setConsumer(
                        new DelegatingProgressBarConsumer(bar -> err.print(watched ? "\r" + bar : bar + "\n"), 79) {
                            @Override
                            public void close() {
                                err.print(watched ? "\n" : "");
                            }
                        })
                .build();
    }

    void error(String message) {
        note("mailweir: " + message);
    }

    /** Returns false when something could not be written. */
    boolean flush() {
        return !out.checkError();
    }
}
