package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartTest extends ProtocolFixture {
    @Test
    void aPortInUseSaysWhatToDo() {
        RawPeer.listen(network, new InetSocketAddress(SELF.ipAddress(), 988));
        assertThatThrownBy(() -> node.start(SELF))
                .cause()
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("accept_port", "127.0.1.5:988", "in use", "kernel's LNet", "other router");
    }

    @Test
    void aBulkPortInUseLeavesTheOtherPortClosed() {
        node.global = node.global.with(GlobalKey.ACCEPT_PORT_BULK, 989);
        RawPeer.listen(network, new InetSocketAddress(SELF.ipAddress(), 989));

        assertThatThrownBy(() -> node.start(SELF)).cause().hasMessageContainingAll("accept_port_bulk", "127.0.1.5:989");
        assertThat(node.platform.openSockets()).isZero();
    }

    @Test
    void aMissingRightToBindSaysWhatToDo() {
        node.platform.privileged(false);
        assertThatThrownBy(() -> node.start(SELF))
                .cause()
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("CAP_NET_BIND_SERVICE", "trust_high_ports");
    }

    @Test
    void anAddressThatTheHostLacksMayComeLater() {
        assertThatThrownBy(() -> node.start(Nid.parse("10.0.0.1@tcp")))
                .hasCauseInstanceOf(NiUnavailableException.class);
    }

    @Test
    void showsLnetctlsTunablesFirstWithTheValuesInForce() {
        assertThat(node.start(SELF, "timeout=0").tunables().entrySet())
                .startsWith(Map.entry("conns_per_peer", "1"), Map.entry("timeout", "49"), Map.entry("tos", "-1"));
    }

    @ParameterizedTest
    @CsvSource({"conns_per_peer,128", "timeout,-1", "tos,256", "min_reconnectms,60001", "max_reconnectms,999", "speed,1"
    })
    void refusesABadTunableByName(String key, String value) {
        assertThatThrownBy(() -> node.start(SELF, key + "=" + value))
                .cause()
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(": " + key + ": ");
    }

    @Test
    void warnsOnceOfTunablesThatOnlyTheKernelHas() {
        node.start(SELF, "nscheds=4", "nagle=0");
        assertThat(logLines()).singleElement().asString().contains("nscheds, nagle");
    }

    @Test
    void setsTheSizesOfSocketBuffers() {
        node.start(SELF, "tx_buffer_size=65536", "rx_buffer_size=131072");
        open(HIGHER, Wire.CONTROL);

        assertThat(node.tap.options).contains("bufferSizes[65536, 131072]");
    }

    @Test
    void setsTcpKeepaliveAndTheTypeOfService() {
        node.start(SELF, "tos=104");
        open(HIGHER, Wire.CONTROL);
        assertThat(node.tap.options).containsExactly("keepAlive[30, 5, 5]", "typeOfService[104]");
    }

    @ParameterizedTest
    @CsvSource({"0,1", "100,1", "1000,1", "10000,2", "25000,3", "100000,4", "400000,5"})
    void derivesConnsPerPeerFromTheLinkSpeed(int megabits, int conns) {
        assertThat(Tunables.connsForSpeed(megabits)).isEqualTo(conns);
    }

    @Test
    void stoppingEndsEveryMessageWithoutWaitingForPeers() {
        NiDriver ni = node.start(SELF);
        network.blackHole(LOWER.address());
        RecordedMessage dialling = node.put(LOWER.nid(), 1);
        openAll(HIGHER).bulkIn().send(Arrays.copyOf(HIGHER.put(5000), 200));
        RecordedMessage writing = node.put(HIGHER.nid(), Header.MTU);
        long before = network.nowNs();
        node.stop(ni);
        assertThat(network.nowNs()).isEqualTo(before);
        List.of(dialling, writing, node.arrivals.getFirst())
                .forEach(transfer -> assertEnded(transfer, Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED));
    }
}
