package io.mailweir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.app.demo.SampleMail;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.Map;

/** The run from which the launcher makes the JVM's ahead-of-time cache: it uses the code that commands start with. */
public final class Training {
    private Training() {}

    public static void main(String[] args) {
        var mbox = new StringBuilder();
        for (int i = 0; i < 300; i++) {
            SampleMail.all()
                    .forEach(mail -> mbox.append("From - Thu Jan  1 00:00:00 2026\r\n")
                            .append(mail.text())
                            .append("\r\n"));
        }
        run(mbox.toString(), "parse", "--json", "-");
        run(mbox.toString(), "parse", "-");
        run(
                "From: MAILER-DAEMON\nContent-Type: text/html\n\n<p>ann@people.example: not delivered",
                "parse",
                "--csv",
                "-");
        run("", "demo", "--exit");
        run("", "--help");
        System.exit(0);
    }

    private static void run(String input, String... args) {
        var in = new ByteArrayInputStream(input.getBytes(UTF_8));
        Main.run(new Terminal(in, OutputStream.nullOutputStream(), System.err, Map.of()), args);
    }
}
