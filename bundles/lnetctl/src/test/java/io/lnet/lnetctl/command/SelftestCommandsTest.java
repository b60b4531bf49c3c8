package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.selftest.Selftest;
import io.lnet.internal.selftest.SelftestRun;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.lnetctl.client.Reply;
import io.lnet.router.Router;
import io.lnet.selftest.lst.LstNode;
import io.lnet.testkit.sim.Settling;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code selftest} from one real node against another, in a simulated network. */
class SelftestCommandsTest {
    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final ScriptedConsole console = new ScriptedConsole();
    private final Lnetctl here = start("127.0.3.1@tcp");
    private final Lnetctl there = start("127.0.3.2@tcp");

    @BeforeEach
    void enableTheTarget() {
        network.delay("127.0.3.2", Duration.ofMillis(25));
        assertThat(run(there, "set selftest 1").status()).isZero();
        console.onPause = time -> {
            network.advance(time);
            return true;
        };
    }

    @Test
    void aCountedTestPrintsWhatItMoved() {
        Reply reply = run(here, "selftest write --size 64k --check simple -n 20 -c 2 -s 127.0.3.1@tcp 127.0.3.2@tcp");

        assertThat(reply.status()).isZero();
        assertThat(reply.out().replaceAll("(ms|second): [1-9][0-9]*", "$1: N")).isEqualTo("""
                selftest:
                    test: write
                    size: 65536
                    check: simple
                    concurrency: 2
                    nodes:
                        - nid: 127.0.3.2@tcp
                          result: passed
                          elapsed_ms: N
                          rpcs: 20
                          rpcs_per_second: N
                          bytes: 1310720
                          bytes_per_second: N
                          errors: 0
                """);
    }

    @Test
    void progressComesEachIntervalAndStaysOutOfTheJson() {
        Reply reply = run(here, "selftest read --json --size 4k --duration 6 --interval 2 127.0.3.2@tcp");

        assertThat(console.printed.toString().lines())
                .hasSize(3)
                .allMatch(line -> line.matches(" +[246] s +[1-9][0-9]* RPC/s +[0-9.]+ MiB/s  errors 0"));
        assertThat(reply.out().replaceAll("\\s", "")).startsWith("{\"selftest\":{\"test\":\"read\"");
    }

    @Test
    void aNodeThatIsNotEnabledFailsTheCommand() {
        run(there, "set selftest 0");

        Reply reply = run(here, "selftest ping --timeout 3 127.0.3.2@tcp");

        assertThat(reply.status()).isEqualTo(255);
        assertThat(reply.out()).contains("result: failed", "no answer in 3 s");
        assertThat(console.printed).contains("opening: 127.0.3.2@tcp");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedTestLeavesTheNodeFree(boolean clientVanishes) {
        console.onPause = time -> {
            network.advance(Duration.ofSeconds(1));
            if (clientVanishes) {
                throw new CommandFailure(Errno.EIO, "the client has left");
            }
            return false;
        };
        Reply reply = run(here, "selftest ping -d 600 127.0.3.2@tcp");
        assertThat(reply.status()).isEqualTo(234);
        assertThat(reply.out().contains("result: interrupted")).isEqualTo(!clientVanishes);

        console.onPause = time -> {
            network.advance(time);
            return true;
        };
        assertThat(run(here, "selftest ping -n 1 127.0.3.2@tcp").out()).contains("result: passed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            read --size 4100 127.0.3.2@tcp       | a multiple of 8
            read --size 0 127.0.3.2@tcp          | the size must be from 8
            read --size 4096M 127.0.3.2@tcp      | at most 1M
            read --size big 127.0.3.2@tcp        | not 'big'
            write --check some 127.0.3.2@tcp     | [none, simple, full]
            ping --size 8 127.0.3.2@tcp          | unexpected '--size'
            ping -c 1025 127.0.3.2@tcp           | from 1 to 1024
            ping -c 1024 127.0.3.[1-65]@tcp      | the concurrency times the targets
            ping fd00::2@tcp                    | no room for IPv6
            ping -n 0 127.0.3.2@tcp              | at least 1
            ping -d 0 127.0.3.2@tcp              | --duration takes 1
            ping -s 127.0.3.7@tcp 127.0.3.2@tcp   | no local NI
            ping                                | NID
            """)
    void aBadArgumentIsNamed(String arguments, String cause) {
        Reply reply = run(here, "selftest " + arguments);

        assertThat(reply.status()).isEqualTo(234);
        assertThat(reply.err()).contains(cause);
    }

    @Test
    void aViewerMayNotRunIt() {
        console.administrator = false;

        assertThat(run(here, "selftest ping 127.0.3.2@tcp").err()).contains("needs the role admin");
    }

    @Test
    void testsAndChecksComplete() {
        assertThat(run(here, "complete -- selftest w").out()).isEqualTo("write\n");
        assertThat(run(here, "complete -- selftest read --check s").out()).isEqualTo("simple\n");
    }

    private Reply run(Lnetctl node, String line) {
        return node.run(List.of(line.split(" +", -1)), console);
    }

    private Lnetctl start(String nid) {
        SimulatedPlatform host = network.addHost(1);
        Router router = new Router(host, RouterConfig.of(NiConfig.of(Nid.parse(nid))));
        router.bind(new TcpLnd());
        LstNode node = new LstNode(host, router.endpoint(), router.administration(), router.management());
        network.runUntilIdle();
        Selftest selftest = plan -> Settling.of(network, SelftestRun.class, node.start(plan));
        return new Lnetctl(Services.of(
                Settling.of(network, Administration.class, router.administration()),
                Settling.of(network, Management.class, router.management()),
                selftest));
    }

    @Test
    void theTestOfAnAdapterNeedsALocalO2ibNi() {
        Reply reply = run(here, "selftest adapter 127.0.3.1@tcp");

        assertThat(reply.status()).isNotZero();
        assertThat(reply.err()).contains("there is no local o2ib NI 127.0.3.1@tcp");
    }
}
