package io.mailweir.process.address;

import static org.assertj.core.api.Assertions.assertThat;

import io.mailweir.testing.Mails;
import io.mailweir.testing.ServiceTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeadAddressTest extends ServiceTest {
    private static final String ANN = "ann@people.example";

    /** Bounces of the last four monthly mailings. */
    private void bounceFourTimes(String address) {
        for (int month = 4; month > 0; month--) {
            ingestFromDaysAgo(30 * month, Mails.userUnknown(address));
        }
    }

    private String afterAFifth(String address) {
        ingest("", Mails.userUnknown(address));
        return http.standing(address);
    }

    @Test
    void fiveMonthlyHardBouncesDisableThoughTheScoreRunsOutBetweenThem() {
        start("");
        bounceFourTimes(ANN);
        assertThat(http.standing(ANN)).isEqualTo("at 0");
        assertThat(afterAFifth(ANN)).isEqualTo("disabled at 1");
        assertThat(http.address(ANN).get("disabled_reason").asString()).isEqualTo("bounces");
    }

    @Test
    void confirmingTheBreakerDisablesThemThoughTheirScoresHaveRunOut() {
        start("bounces.breaker_limit = 1");
        List<String> addresses = List.of(ANN, "bob@people.example", "cat@people.example");
        addresses.forEach(this::bounceFourTimes);
        assertThat(addresses.stream().map(this::afterAFifth)).containsExactly("disabled at 1", "at 1", "at 1");
        clock.advance(Duration.ofDays(10));

        assertThat(http.post("/v1/breaker/confirm", Map.of()).get("addresses").asInt())
                .isEqualTo(2);
        assertThat(addresses.stream().map(http::standing)).containsOnly("disabled at 0");
    }

    @Test
    void theyMustBeHardAWindowApartAndWithinHalfAYear() {
        start("");
        Map<String, List<Double>> daysAgo = Map.of(
                "close",
                List.of(90.0, 60.0, 30.0, 29.5),
                "old",
                List.of(190.0, 90.0, 60.0, 30.0),
                "soft",
                List.of(90.0, 60.0, 30.0));
        daysAgo.forEach((name, days) ->
                days.forEach(day -> ingestFromDaysAgo(day, Mails.userUnknown(name + "@people.example"))));
        ingestFromDaysAgo(15, Mails.report("soft@people.example", "failed", "5.2.2", "552 5.2.2 mailbox full"));

        assertThat(daysAgo.keySet().stream().map(name -> afterAFifth(name + "@people.example")))
                .containsOnly("at 1");
        clock.advance(Duration.ofDays(30));
        assertThat(daysAgo.keySet().stream().map(name -> afterAFifth(name + "@people.example")))
                .containsOnly("disabled at 1");
    }

    @Test
    void aResetADeliveryReportOrAPersonsReplyIsASignOfLife() {
        start("bounces.trust = 'confirmed'\nreturn_path.address = 'bounces@app.example'");
        List<String> alive = Stream.of("reset", "delivered", "wrote", "forwarded")
                .map(name -> name + "@people.example")
                .toList();
        List<String> dead = Stream.of("away", "earlier", "deleted")
                .map(name -> name + "@people.example")
                .toList();
        Stream.concat(alive.stream(), dead.stream()).forEach(this::bounceFourTimes);

        http.post("/v1/addresses/reset@people.example/reset", Map.of());
        ingestFromDaysAgo(45, Mails.report("delivered@people.example", "delivered", "2.0.0", "250 ok"));
        ingestFromDaysAgo(100, Mails.withFields("From: Wrote@people.example; Subject: Re: News"));
        String replyTo = http.post("/v1/return-paths", Map.of("recipient", "forwarded@people.example"))
                .get("reply_to")
                .asString();
        ingest("to=" + replyTo, Mails.plain("Re: News"));
        ingestFromDaysAgo(45, Mails.withFields("From: away@people.example; Auto-Submitted: auto-replied"));
        ingestFromDaysAgo(130, Mails.withFields("From: earlier@people.example; Subject: Re: News"));
        http.send("DELETE", "/v1/messages/" + ingest("", Mails.withFields("From: deleted@people.example")), "");

        assertThat(alive.stream().map(this::afterAFifth)).containsOnly("at 1");
        assertThat(dead.stream().map(this::afterAFifth)).containsOnly("disabled at 1");
    }

    @Test
    void aForgedOneAmongThemLeavesTheAddressUnconfirmedForLongerThanItsScoreLasts() {
        start("");
        bounceFourTimes(ANN);
        ingest("", Mails.unproven(ANN));
        clock.advance(Duration.ofDays(20));
        assertThat(http.standing(ANN)).isEqualTo("unconfirmed at 0");
        assertThat(afterAFifth(ANN)).isEqualTo("disabled at 1");
    }

    @Test
    void deadAfterSetsHowManyItTakesAndZeroTurnsItOff() {
        start("bounces.dead_after = 0");
        bounceFourTimes(ANN);
        assertThat(afterAFifth(ANN)).isEqualTo("at 1");

        start("bounces.dead_after = 2");
        ingestFromDaysAgo(30, Mails.userUnknown("bob@people.example"));
        assertThat(afterAFifth("bob@people.example")).isEqualTo("disabled at 1");
    }

    @Test
    void aProvidersReturnPathYieldsToTheAddressThatTheReportNamesAtItsEnd() throws IOException {
        start("return_path.address = 'bounces@app.example'\nbounces.trust = 'confirmed'");
        deliver("bounces+1234567-ab12-ann=people.example@em.app.example", Mails.unproven(ANN));
        deliver("bounces+joann=people.example@app.example", Mails.unproven(ANN));
        String signedId = http.post("/v1/return-paths", Map.of("recipient", "bob@people.example"))
                .get("message_id")
                .asString();
        deliver(
                "bounces+1234567-ab12-bob=people.example@em.app.example",
                Mails.unproven("forwarded@elsewhere.example").replace("<original@app.example>", signedId));

        assertThat(http.all("/v1/bounces?"))
                .extracting(bounce -> bounce.get("address").asString() + " "
                        + bounce.get("evidence").asString())
                .containsExactly("bob@people.example signed_message_id", "joann@people.example verp", ANN + " verp");
    }
}
