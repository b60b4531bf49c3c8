package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.endpoint.Target;
import io.lnet.lnetctl.client.Reply;
import io.lnet.router.Router;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Rpcs;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The faults on real interfaces are in the network tests. */
class DoctorCommandTest extends ObservedSite {
    private String findings(int status) {
        Reply reply = run("doctor");
        assertThat(reply.status()).as(reply.out() + reply.err()).isEqualTo(status);
        return reply.out();
    }

    private void serverReplies() {
        Rpcs.put(server.endpoint(), new Target(Nid.parse(ONE), 4, 0, 0), Rpcs.reply());
        network.advance(Duration.ofMillis(10));
    }

    @Test
    void itNamesNothingInAnHourOfHealthyLoad() {
        Random random = new Random(988);
        List<Router> clients = List.of(one, two, client("127.1.0.4@tcp1"));
        network.delay("127.2.0.9", Duration.ofNanos(200_000));
        serverReplies();
        Runnable bursts = () -> clients.stream()
                .filter(any -> random.nextInt(4) > 0)
                .forEach(client -> send(
                        client,
                        Workload.of(Operation.MIXED, 0, 300, 4096, 20_000)
                                .withConcurrency(1 + random.nextInt(8))
                                .withCount(random.nextInt(1, 12))));
        inEachPause(bursts);

        for (long endNs = network.nowNs() + TimeUnit.HOURS.toNanos(1); network.nowNs() < endNs; ) {
            assertThat(findings(0)).isEqualTo("doctor: nothing is wrong\n");
            network.advance(Duration.ofSeconds(random.nextInt(20)));
        }
        assertThat(served.report().messages()).isGreaterThan(10_000);
    }

    @Test
    void faultsComeBeforeWarningsAndDecideTheStatus() {
        ok("drain");
        assertThat(findings(2)).contains("warning: the router is drained", "set routing 1");

        ok("fault drop add -s tcp1 -d tcp2 -r 5");
        assertThat(findings(3))
                .containsSubsequence(
                        "fault: a drop rule is active from tcp1 to tcp2", "warning: the router is drained");
    }

    @Test
    void aServerThatAnswersPingsAndNoRequestsIsToldFromOneThatIsFrozen() {
        serverReplies();
        for (int i = 0; i < 40; i++) {
            Rpcs.put(one.endpoint(), new Target(SERVER, 6, 0, 0), Rpcs.request(Rpcs.READ, "job", 0, 4096));
        }
        network.advance(Duration.ofSeconds(8));
        assertThat(findings(2)).contains("the server " + SERVER + " does not reply");

        serverHost.freeze(true);
        assertThat(findings(3)).contains(SERVER + " has stalled").doesNotContain("does not reply");

        serverHost.freeze(false);
        serverReplies();
        assertThat(run("doctor").out()).doesNotContain(SERVER.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "set large_buffers 4, the large pool is too small",
        "net set --net tcp2 --credits 2, 127.2.0.1@tcp2 has too few credits",
        "net set --net tcp2 --peer-credits 2, 127.2.0.9@tcp2 has too few peer credits"
    })
    void whatTheLoadHasOutgrownIsNamed(String change, String finding) {
        ok(change);
        network.socketBufferBytes(16_384);
        network.resetConnections("127.2.0.9");
        network.advance(Duration.ofSeconds(3));
        network.throttle("127.2.0.9", 2 * MIB);
        List<TrafficClient> clients = Stream.of(one, two)
                .map(client -> send(client, Workload.of(Operation.PUT, 65_536).withConcurrency(16)))
                .toList();
        network.advance(Duration.ofSeconds(1));

        assertThat(findings(2)).contains(finding);
        clients.forEach(client -> network.await(client.stop()));
    }

    @Test
    void aBundleHasTheRoutersStateAndNoJob() {
        inEachPause(() ->
                Rpcs.put(one.endpoint(), new Target(SERVER, 6, 0, 0), Rpcs.request(Rpcs.READ, "private.job", 0, 4096)));

        ok("capture --seconds 1 --job private.job file");
        ok("doctor --bundle report");

        String text = new String(console.files.get("report"), StandardCharsets.UTF_8);
        assertThat(text)
                .contains("ost_read", "round_trip_us", "# lnetctl export --backup")
                .doesNotContain("private.job");
        assertThat(new Load(LoadSettings.builder().build()).loadAllFromString(text))
                .first()
                .asString()
                .contains("bundle version=1", "doctor=[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sys/net/ipv4/neigh/default/gc_thresh3 | 3                       | 1024                       | neighbour table
            sys/net/ipv4/tcp_wmem                 | 4096 16384 65536        | 4096 16384 4194304         | net.ipv4.tcp_wmem ends at 65536
            self/limits                           | Max open files 1 9 files | Max open files 99 99 files | 1 of 1 are open
            """)
    void aLimitOfTheHostIsNamedOnlyWhileItIsTooLow(String file, String low, String enough, String finding)
            throws IOException {
        Files.createDirectories(proc.resolve("self/fd/0"));
        Files.createDirectories(proc.resolve(file).getParent());
        Files.writeString(proc.resolve(file), low + "\n");
        assertThat(findings(2)).contains(finding);

        Files.writeString(proc.resolve(file), enough + "\n");
        findings(0);
    }

    @Test
    void aNodeThatCouldNotBeDialledIsNotNamedOnceItIsHeardAgain() {
        Rpcs.put(server.endpoint(), new Target(Nid.parse("127.1.0.4@tcp1"), 4, 0, 0), Rpcs.reply());
        network.advance(Duration.ofSeconds(3));
        assertThat(findings(3)).contains("the router cannot connect to 127.1.0.4@tcp1");

        client("127.1.0.4@tcp1");
        network.advance(Duration.ofSeconds(3));

        findings(0);
    }
}
