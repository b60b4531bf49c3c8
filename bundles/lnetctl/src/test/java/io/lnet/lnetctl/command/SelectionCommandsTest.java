package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NidPattern;
import io.lnet.config.LustreFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.client.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectionCommandsTest {
    private final RecordedRouter router = new RecordedRouter();

    @Test
    void listShowsWhatIsChosenWhatServesAndWhy() {
        assertThat(router.run("policy", "list").out()).isEqualTo("""
                policy:
                    chosen: default
                    active: health-credits
                    nets:
                        - net: tcp
                          chosen: mine
                          active: fallback
                    installed:
                        - name: mine
                          default: false
                          state: set aside
                          set_aside_count: 2
                          reason: "it threw X: \\"y\\""
                """);
    }

    @Test
    void setChoosesForTheNodeOrForOneNet() {
        assertThat(router.run("policy", "set", "mine")).isEqualTo(new Reply(0, "", ""));
        router.run("policy", "set", "mine", "--net", "o2ib1");

        assertThat(router.selection().choices).containsExactly("mine on null", "mine on o2ib1");
    }

    @Test
    void aRefusalIsAYamlErrorInTheRoutersWords() {
        Reply reply = router.run("policy", "set", "yours");

        assertThat(reply.status()).isEqualTo(Failures.STATUS);
        assertThat(reply.err()).contains("errno: -22", "descr: ! \"the known ones are mine\"");
    }

    @Test
    void explainShowsTheCandidatesTheirSignalsAndTheWinner() {
        assertThat(router.run("policy", "explain", "10.2.0.1@o2ib").out()).isEqualTo("""
                explain:
                    destination: 10.2.0.1@o2ib
                    source: 10.0.0.1@tcp
                    next hop: 10.0.0.9@tcp
                    choices:
                        - choice: local NI
                          policy: mine
                          winner: 10.0.0.1@tcp
                          candidates:
                              - nid: 10.0.0.1@tcp
                                health: 1000
                                priority: -1
                                preferred: false
                                numa_distance: 21
                                speed_mbps: 25000
                                available_credits: 254
                                queued_credits: 2
                                queued_bytes: 300
                                last_use: 7
                                remark: weight 3
                """);
    }

    @Test
    void udspShowPrintsARuleAsLustreDoes() {
        router.selection().rules = List.of(new UdspRule.LocalPriority(NidPattern.parse("o2ib"), 0));

        assertThat(router.run("udsp", "show", "--idx", "0").out()).isEqualTo("""
                udsp:
                    - idx: 0
                      src: o2ib
                      action:
                          priority: 0
                """);
        assertThat(router.run("udsp", "show", "--idx", "1").err()).contains("no rule has idx 1");
    }

    @Test
    void whatUdspShowPrintsLoadsAgain() {
        NidPattern all = NidPattern.parse("*@tcp[1,2]");
        NidPattern some = NidPattern.parse("10.0.[1-9/2].*@tcp1");
        List<UdspRule> rules = List.of(
                new UdspRule.PeerPriority(all, 3),
                new UdspRule.PreferredSource(some, all),
                new UdspRule.PreferredGateway(all, some));
        router.selection().rules = rules;

        assertThat(new LustreFormat()
                        .parse(List.of(new ConfigSource(
                                "shown", router.run("udsp", "show").out())))
                        .config()
                        .selection()
                        .udsp())
                .isEqualTo(rules);
    }
}
