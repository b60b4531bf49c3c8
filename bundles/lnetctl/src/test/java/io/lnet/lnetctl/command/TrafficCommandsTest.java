package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Target;
import io.lnet.lnetctl.client.Reply;
import io.lnet.testkit.traffic.Rpcs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class TrafficCommandsTest extends ObservedSite {
    private static final String ODD_JOB = "\033[2J: [x\n- y";

    @BeforeEach
    void sendInEachPause() {
        start(network.addHost(1), RouterConfig.of(ni("127.2.0.8@tcp2")).withRoutes(route("tcp1", "127.2.0.1@tcp2")));
        network.advance(Duration.ofSeconds(3));
        inEachPause(() -> {
            for (int i = 0; i < 5; i++) {
                Rpcs.put(one.endpoint(), new Target(SERVER, 12, 0, 0), Rpcs.request(Rpcs.GETATTR, ODD_JOB, 0));
            }
            Rpcs.put(two.endpoint(), new Target(SERVER, 6, 0, 0), Rpcs.request(Rpcs.WRITE, "007", 1000, 1 << 20));
            Rpcs.put(two.endpoint(), new Target(SERVER, 8, 0, 0), new byte[1 << 20]);
        });
    }

    @SuppressWarnings("unchecked")
    private List<Map<String, Object>> rows(String command) {
        Object document = new Load(LoadSettings.builder().build()).loadFromString(ok(command));
        return ((Map<String, Map<String, List<Map<String, Object>>>>) document)
                .get("traffic")
                .get("rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --json"})
    void anIntervalCountsOnlyItselfAndAJobIdStaysText(String json) {
        ok("traffic show -i 1");

        assertThat(rows("traffic show --by job --interval 1" + json))
                .map(row -> List.of(row.get("job"), row.get("requests"), row.get("write_bytes")))
                .containsExactly(List.of("007", 1, 1 << 20), List.of(ODD_JOB, 5, 0));
        assertThat(rows("traffic show --by USER --sort count -n 1" + json))
                .map(row -> List.of(row.get("user"), row.get("requests")))
                .containsExactly(List.of("0", 10));
    }

    @Test
    void topPutsTheAilingFirstAndThenThoseWithTheMostBytes() {
        network.blackHole("127.2.0.8");
        network.await(router.management().setPeerHealth(Nid.parse("127.2.0.8@tcp2")::equals, 500));

        assertThat(ok("top")
                        .lines()
                        .dropWhile(line -> !line.startsWith("PEER"))
                        .skip(1)
                        .map(line -> line.replaceFirst("@.*", "")))
                .containsExactly("127.2.0.8", "127.2.0.9", "127.1.0.3", "127.1.0.2");
    }

    @Test
    void topShowsJobsWithoutLettingThemSteerTheTerminal() {
        assertThat(ok("top --by job"))
                .containsPattern("\n007 +1 +1.00 +0 +-\n")
                .contains("\n?[2J: [x?- y ")
                .doesNotContain("\033");
    }

    @Test
    void aMistypedGroupingIsRefusedWithTheChoices() {
        Reply reply = run("traffic show --by jobs");

        assertThat(reply.status()).isNotZero();
        assertThat(reply.err()).contains("'jobs' is not one of peer, flow, job, user, op");
    }
}
