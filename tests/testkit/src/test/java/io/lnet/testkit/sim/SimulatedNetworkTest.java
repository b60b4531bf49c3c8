package io.lnet.testkit.sim;

import static io.lnet.testkit.sim.SimulatedNetwork.address;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.testkit.support.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SimulatedNetworkTest {
    private static final String SERVER = "127.0.1.1";
    private static final String CLIENT = "127.0.1.2";

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final RawListener listener = RawPeer.listen(network, address(SERVER, 988));
    private final RawPeer client = RawPeer.connect(network, address(CLIENT, 1023), listener.address());
    private final RawPeer server = listener.accept();

    @AfterEach
    void close() {
        network.close();
    }

    @Test
    void aSenderIsHeldBackUntilTheReceiverReads() {
        byte[] bytes = Bytes.pattern(8 << 20);
        client.send(bytes);
        assertThat(client.undeliveredBytes()).isGreaterThan(7 << 20);
        assertThat(Arrays.mismatch(server.read(bytes.length), bytes)).isEqualTo(-1);
        assertThat(client.undeliveredBytes()).isZero();
    }

    @Test
    void aBlackHoleHoldsBytesAndTheCloseUntilItIsRestored() {
        network.blackHole(SERVER);
        client.send(new byte[] {1, 2}).close();
        network.advance(Duration.ofMinutes(1));
        assertThat(server.available()).isZero();
        assertThat(server.isClosed()).isFalse();
        network.restore(SERVER);
        assertThat(server.readAvailable()).containsExactly(1, 2);
        assertThat(server.isClosed()).isTrue();
    }

    @Test
    void aDialFailsByItsCause() {
        assertThat(dial(SERVER, 989).errno()).isEqualTo(Errno.ECONNREFUSED);
        assertThat(dial("10.0.0.9", 988).errno()).isEqualTo(Errno.EHOSTUNREACH);
        network.addHost(1).addInterface("eth0", "10.0.0.9").setLink("eth0", false);
        assertThat(dial("10.0.0.9", 988).errno()).isEqualTo(Errno.ETIMEDOUT);
    }

    @Test
    void delayAndThrottleSetTheArrivalTime() {
        network.delay(CLIENT, Duration.ofSeconds(2));
        network.throttle(SERVER, 1000);
        long startNs = network.nowNs();
        client.send(new byte[3000]);
        server.read(3000);
        assertThat(Duration.ofNanos(network.nowNs() - startNs)).isEqualTo(Duration.ofSeconds(5));
    }

    @Test
    void aResetBreaksBothEnds() {
        network.resetConnections(CLIENT);
        assertThat(List.of(client.errno(), server.errno())).containsOnly(Errno.ECONNRESET);
    }

    @Test
    void anUnprivilegedHostCannotBindALowPort() {
        SimulatedPlatform host = network.addHost(1).privileged(false);
        assertThatThrownBy(() -> host.sockets().connect(address(CLIENT, 1022), listener.address()))
                .hasMessage("bind 127.0.1.2:1022: Permission denied");
    }

    @Test
    void openAndAcceptedSocketsAreCounted() {
        SimulatedPlatform host = network.addHost(1).addInterface("eth0", "10.0.0.1");
        List<StreamSocket> accepted = new ArrayList<>();
        network.call(
                host.control(), () -> host.sockets().listen(host.control(), address("0.0.0.0", 988), 1, accepted::add));
        dial("10.0.0.1", 988);
        assertThat(network.openSockets()).isOne();
        accepted.getFirst().close();
        assertThat(network.openSockets()).isZero();
        assertThat(network.acceptedConnections()).isOne();
    }

    @Test
    void aCallFromTheWrongLoopFailsTheTestEvenIfItIsCaught() {
        SimulatedPlatform host = network.addHost(1);
        Timer timer = host.control().newTimer(() -> {});
        assertThatThrownBy(() -> network.run(host.loops().getFirst(), () -> assertThatThrownBy(timer::cancel)))
                .hasMessageContaining("a timer of host0-control was used from host0-loop-0");
    }

    @Test
    void aTaskThatThrowsFailsTheTest() {
        assertThatThrownBy(() -> network.run(
                        network.addHost(1).control(), () -> List.of().getFirst()))
                .hasMessageContaining("NoSuchElementException")
                .hasMessageContaining("seed 988");
    }

    @Test
    void aWatchThatNeverDrainsItsDescriptorIsReportedAsSpinning() {
        SimulatedPlatform host = network.addHost(1);
        network.run(host.control(), () -> host.control().watch(7, () -> {}));
        host.setReadable(7, true);
        assertThatThrownBy(network::runUntilIdle).hasMessageContaining("spins");
    }

    @Test
    void theSeedAloneDecidesHowLoopsInterleave() {
        assertThat(interleaving(1)).isEqualTo(interleaving(1)).isNotEqualTo(interleaving(2));
    }

    private RawPeer dial(String address, int port) {
        return RawPeer.connect(network, address(CLIENT, 0), address(address, port));
    }

    private static List<Integer> interleaving(long seed) {
        List<Integer> order = new ArrayList<>();
        try (SimulatedNetwork other = new SimulatedNetwork(seed)) {
            for (EventLoop loop : other.addHost(3).loops()) {
                for (int i = 0; i < 10; i++) {
                    loop.execute(() -> order.add(loop.index()));
                }
            }
            other.runUntilIdle();
        }
        return order;
    }
}
