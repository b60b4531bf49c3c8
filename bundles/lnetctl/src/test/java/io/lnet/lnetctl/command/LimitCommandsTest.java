package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Rpcs;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitCommandsTest extends ObservedSite {
    private static final int BLOCK = 64 << 10;

    private double mibPerSecond(TrafficClient client) {
        ClientReport report = network.await(client.result());
        assertThat(report.errors().total()).isZero();
        return report.bytesPerSecond() / MIB;
    }

    private Workload blocks(Operation operation) {
        return Workload.of(operation, BLOCK).withConcurrency(8).withCount(160);
    }

    @ParameterizedTest
    @EnumSource(names = {"PUT", "GET"})
    void aLimitedClientGetsItsRateAndAnotherIsNotHeldUp(Operation operation) {
        ok("limit add --nid " + ONE + " --rate 2M");
        network.delay("127.2.0.9", Duration.ofMillis(1));

        TrafficClient limited = send(one, blocks(operation));
        TrafficClient free = send(two, blocks(operation));

        assertThat(mibPerSecond(free)).isGreaterThan(50);
        assertThat(mibPerSecond(limited)).isBetween(1.95, 2.05);
    }

    @Test
    void theNidsOfARangeShareItsRate() {
        ok("limit add --nid 127.1.0.[2-3]@tcp1 --rate 4MiB/s");
        long startNs = network.nowNs();

        List.of(send(one, blocks(Operation.PUT)), send(two, blocks(Operation.GET)))
                .forEach(this::mibPerSecond);

        assertThat((network.nowNs() - startNs) / 1e9).isBetween(4.9, 5.1);
    }

    @Test
    void onlyRequestsForDataWaitAndNoneForMoreThanThreeSeconds() {
        Map<Integer, Long> arrivedMs = new HashMap<>();
        long startNs = network.nowNs();
        for (int portal : List.of(6, 12, 13, 17, 28)) {
            server.endpoint().serve(portal, new PortalHandler() {
                @Override
                public Buffer match(Header request) {
                    arrivedMs.put(portal, (network.nowNs() - startNs) / 1_000_000);
                    return null;
                }

                @Override
                public void completed(Header request, Buffer buffer, int errno, int length) {}
            });
        }
        ok("limit add --nid " + ONE + " --rate 1K");
        Rpcs.put(server.endpoint(), new Target(Nid.parse(ONE), 8, 0, 0), new byte[MIB]);
        network.runUntilIdle();

        List.of(6, 12, 13, 17, 28)
                .forEach(portal -> Rpcs.put(one.endpoint(), new Target(SERVER, portal, 0, 0), new byte[400]));
        network.advance(Duration.ofSeconds(1));
        Rpcs.put(server.endpoint(), new Target(Nid.parse(ONE), 8, 0, 0), new byte[MIB]);
        network.advance(Duration.ofSeconds(5));

        assertThat(arrivedMs).isEqualTo(Map.of(6, 3000L, 12, 0L, 13, 3000L, 17, 0L, 28, 0L));
    }

    @Test
    void removingALimitLetsWhatItHoldsGoAtOnce() {
        ok("limit add --nid tcp1 --rate 1K");
        send(one, blocks(Operation.PUT));
        network.advance(Duration.ofSeconds(1));
        assertThat(served.report().messages()).isOne();

        ok("limit del --nid tcp1");
        network.advance(Duration.ofMillis(100));

        assertThat(served.report().messages()).isEqualTo(160);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export", "export --backup", "limit show"})
    void limitsAreReadBackFromWhatIsShown(String show) {
        ok("limit add --nid *@tcp1 --rate 1G");
        ok("limit add --nid *@tcp1 --rate 1.5g");
        console.write("saved", ok(show));
        ok("limit del --all");

        ok("import saved");

        assertThat(ok("limit show")).isEqualTo("limit:\n    - nid: \"*@tcp1\"\n      rate: \"1536M\"\n");
    }
}
