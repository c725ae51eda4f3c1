package io.mailweir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParseTest {
    @TempDir
    Path folder;

    @Test
    void printsOneJsonLineForEachMail() {
        String line = Cli.run(Map.of(), Mails.userUnknown("ann@people.example"), "parse", "--json", "-")
                .succeeded();
        assertThat(line).isEqualTo("""
                {"source":"-","kind":"bounce","original_message_id":"original@app.example","recipients":[\
                {"address":"ann@people.example","final_address":null,"status":"5.1.1","smtp_code":550,\
                "reason":"user_unknown","blame":"recipient","diagnostic":"550 5.1.1 no such user",\
                "rule":"wording: no such user"}],"problems":[]}
                """);
    }

    @Test
    void csvHoldsNoFormula() {
        String mail =
                Mails.userUnknown("ann@people.example").replace("550 5.1.1 no such user", "=1+\"2\";@x, no such user");
        assertThat(Cli.run(Map.of(), mail, "parse", "--csv", "-").succeeded().lines())
                .containsExactly(
                        "\uFEFFsource,kind,original_message_id,address,final_address,status,smtp_code,reason,blame,diagnostic,rule,problems",
                        """
                        "'-","bounce","original@app.example","ann@people.example",,"5.1.1",,"user_unknown","recipient",\
                        "'=1+""2"";'@x, no such user","wording: no such user",\
                        """);
        assertThat(Cli.run(Map.of(), "Subject: Hi\n\n", "parse", "--csv", "-").succeeded())
                .endsWith("\"message\",,,,,,,,,,\r\n");
        assertThat(Cli.run(Map.of(), mail, "parse", "--csv", "--json", "-").failedWith(2))
                .contains("one of --json and --csv");
    }

    @Test
    void keepsTheOrderAndGoesOnPastAFileThatCannotBeRead() throws IOException {
        List<String> args = new ArrayList<>(List.of("parse", folder + "/missing.eml"));
        for (int i = 300; i > 0; i--) {
            args.add(Files.writeString(folder.resolve(i + ".eml"), Mails.userUnknown("user" + i + "@people.example"))
                    .toString());
        }
        Cli cli = Cli.run(Map.of(), "", args.toArray(String[]::new));
        assertThat(cli.failedWith(1)).contains("missing.eml does not exist");
        assertThat(cli.out().lines().skip(1).map(row -> row.substring(row.indexOf(folder.toString()))))
                .isEqualTo(args.subList(2, 302));
        assertThat(cli.out())
                .startsWith("KIND")
                .containsPattern("bounce +user7@people.example +5.1.1 +user_unknown +recipient");
    }
}
