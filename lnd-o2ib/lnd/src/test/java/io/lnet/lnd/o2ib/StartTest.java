package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartTest extends SceneFixture {
    private static Throwable refusal(TestNode node) {
        try {
            node.start();
        } catch (CompletionException e) {
            return e.getCause();
        }
        throw new AssertionError("it started");
    }

    @Test
    void theDefaultsAreLustres() {
        assertThat(scene.node(1).start().tunables().toString())
                .isEqualTo("{peercredits_hiw=4, concurrent_sends=8, conns_per_peer=1, timeout=50, tos=-1, service=987,"
                        + " keepalive=100, retry_count=5, rnr_retry_count=6, cksum=0, scrub_buffers=1, use_privileged_port=1,"
                        + " require_privileged_port=0, connect_failure_blame=refined, provider=iwarp}");
    }

    @ParameterizedTest
    @CsvSource({
        "32, peercredits_hiw, 4, 16",
        "32, peercredits_hiw, 64, 31",
        "32, concurrent_sends, 0, 32",
        "32, concurrent_sends, 1, 16",
        "32, concurrent_sends, 256, 64",
        "2, concurrent_sends, 0, 8",
        "1000, concurrent_sends, 0, 255",
        "8, conns_per_peer, 0, 1",
        "8, timeout, 0, 49"
    })
    void aTunableIsClampedAsInLustre(int peerCredits, String key, int given, String inForce) {
        assertThat(scene.node(1)
                        .peerCredits(peerCredits)
                        .with(key, given)
                        .start()
                        .tunables())
                .containsEntry(key, inForce);
    }

    @Test
    void theTunablesInForceAreAcceptedBackInAnyCase() {
        Map<String, String> inForce = scene.node(1).start().tunables();
        TestNode copy = scene.node(2);
        inForce.forEach((key, value) -> copy.with(key, value.toUpperCase(Locale.ROOT)));

        assertThat(copy.start().tunables().toString()).isEqualToIgnoringCase(inForce.toString());
    }

    @Test
    void tunablesOfTheKernelDrawOneWarning() {
        scene.node(1)
                .with("map_on_demand", true)
                .with("fmr_pool_size", 512)
                .with("ntx", 512)
                .start();

        assertThat(scene.log()).singleElement().asString().contains("map_on_demand, fmr_pool_size, ntx");
    }

    @ParameterizedTest
    @CsvSource({
        "provider, siw, 'not one of rdma-core, iwarp'",
        "connect_failure_blame, peer, not refined or local",
        "tos, 256, from -1 to 255",
        "peercredit_hiw, 4, unknown LND tunable"
    })
    void aBadTunableIsRefusedByName(String key, String value, String cause) {
        assertThat(refusal(scene.node(1).with(key, value)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(key, cause);
    }

    @Test
    void theDefaultProviderIsAwaitedThoughAnotherIsBound() {
        TestNode node = scene.node(1);
        node.config = NiConfig.of(node.nid);

        assertThat(refusal(node))
                .hasMessageContaining("start the bundle io.lnet.rdma-core")
                .isInstanceOfSatisfying(
                        NiUnavailableException.class,
                        e -> assertThat(e.awaitsBundle()).isTrue());
    }

    @Test
    void aMissingDeviceIsTheHostsFault() {
        TestNode node = scene.node(1);
        node.faults.removeDevice();

        assertThat(refusal(node))
                .isInstanceOfSatisfying(
                        NiUnavailableException.class,
                        e -> assertThat(e.awaitsBundle()).isFalse());
    }

    @Test
    void aPortInUseSaysWhatToDo() {
        scene.node(1).start();

        assertThat(refusal(scene.node(1)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("127.0.1.1 port 987 is in use", "set another 'service'");
    }

    @Test
    void aPortWithoutTheRightToItSaysWhatToDo() {
        TestNode node = scene.node(1);
        node.platform.privileged(false);

        assertThat(refusal(node)).isInstanceOf(ConfigException.class).hasMessageContaining("CAP_NET_BIND_SERVICE");
    }

    @Test
    void aStartThatFailsHalfWayLeavesNothingBehind() {
        TestNode node = scene.node(1);
        for (int i = 1; i < loops; i++) {
            node.faults.calls(Call.CREATE_CQ).next(Fault.NONE);
        }
        node.faults.calls(Call.CREATE_CQ).next(Fault.FAIL);

        assertThat(refusal(node)).isInstanceOf(NiUnavailableException.class);
        scene.network.runUntilIdle();

        assertThat(node.faults.openHandles()).isEmpty();
        assertThat(node.start().counter("peers")).isZero();
    }
}
