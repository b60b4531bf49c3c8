package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NiLifecycleTest extends NetworkFixture {
    private TestNode startOnEth0(SimulatedPlatform host) {
        NiConfig ni = new NiConfig(NetId.parse("tcp"), "eth0", null, NiTunables.DEFAULT, List.of(), Origin.PROGRAM);
        TestNode node = startWithoutLnds(host, RouterConfig.of(ni));
        node.router.bind(fabric.lnd(NetType.TCP));
        network.runUntilIdle();
        return node;
    }

    @Test
    void anNiWaitsForItsLndAndIsAdvertisedDownMeanwhile() {
        TestNode router = startWithoutLnds(network.addHost(loops), routerConfig());
        router.router.bind(fabric.lnd(NetType.TCP));
        network.runUntilIdle();
        TestNode client = start(clientConfig());
        assertThat(router.ni(ROUTER_IB).state()).isEqualTo(NiStatus.State.PENDING);
        assertThat(router.ni(ROUTER_IB).reason()).contains("no LND for o2ib");
        assertThat(router.router.administration().started()).isNotDone();
        assertThat(client.ping(ROUTER_TCP).nis()).extracting(PingInfo.Ni::up).containsExactly(true, false);
        assertThat(client.routesUp()).containsExactly(false);

        long beforeNs = network.nowNs();
        router.router.bind(fabric.lnd(NetType.O2IB));
        assertThat(client.routesUp()).containsExactly(true);
        assertThat(network.nowNs()).isEqualTo(beforeNs);
        assertThat(router.router.administration().started()).isCompleted();
    }

    @Test
    void anLndThatLeavesEndsItsMessagesAndItsSuccessorBringsTheNiBack() {
        TestNode router = startWithoutLnds(network.addHost(loops), routerConfig());
        Lnd first = fabric.lnd(NetType.O2IB);
        router.router.bind(first);
        router.router.bind(fabric.lnd(NetType.TCP));
        TestNode client = start(clientConfig());
        start(serverConfig());
        fabric.stall(SERVER);
        List<CompletableFuture<TestNode.Outcome>> puts =
                IntStream.range(0, 12).mapToObj(i -> client.startPut(SERVER, 1)).toList();
        network.runUntilIdle();
        network.await(router.router.unbind(first));
        advanceSeconds(11);
        assertThat(router.statistics().messagesInUse()).isZero();
        assertThat(router.ni(ROUTER_IB).state()).isEqualTo(NiStatus.State.PENDING);
        assertThat(client.routesUp()).containsExactly(false);

        fabric.unstall();
        router.router.bind(fabric.lnd(NetType.O2IB));
        advanceSeconds(20);
        assertThat(client.put(SERVER, 1).errno).isZero();
        assertThat(puts).allMatch(put -> network.await(put).errno != 0);
    }

    @Test
    void anNiWaitsForItsInterface() {
        SimulatedPlatform host = network.addHost(loops);
        TestNode node = startOnEth0(host);
        assertThat(node.nis().getFirst().reason()).contains("interface eth0 is missing");
        assertThat(node.router.administration().started()).isCompleted();
        host.addInterface("eth0", "10.1.0.1");
        advanceSeconds(1);
        assertThat(node.ni("10.1.0.1@tcp").state()).isEqualTo(NiStatus.State.UP);
    }

    @Test
    void theFatalFlagFollowsTheLinkAndTheDeviceSeparately() {
        SimulatedPlatform host = network.addHost(loops).addInterface("eth0", "10.1.0.1");
        TestNode node = startOnEth0(host);
        host.setLink("eth0", false);
        advanceSeconds(1);
        assertThat(node.nis().getFirst().fatal()).isTrue();
        fabric.ni("10.1.0.1@tcp").setFatal(true);
        host.setLink("eth0", true);
        advanceSeconds(1);
        assertThat(node.nis().getFirst().state()).isEqualTo(NiStatus.State.DOWN);
        fabric.ni("10.1.0.1@tcp").setFatal(false);
        network.runUntilIdle();
        assertThat(node.nis().getFirst().fatal()).isFalse();
    }

    @Test
    void anNiFollowsANewAddress() {
        SimulatedPlatform host = network.addHost(loops).addInterface("eth0", "10.1.0.1");
        TestNode node = startOnEth0(host);
        host.addInterface("eth0", "10.1.0.2");
        advanceSeconds(2);
        assertThat(node.nis().getFirst().nid()).isEqualTo(Nid.parse("10.1.0.2@tcp"));
        assertThat(node.nis().getFirst().state()).isEqualTo(NiStatus.State.UP);
    }

    @Test
    void aLostDeviceLeavesItsNiPendingUntilItStartsAgain() {
        TestNode node = start(config(SERVER));
        fabric.ni(SERVER).lost("the device was removed");
        network.runUntilIdle();
        assertThat(node.ni(SERVER).reason()).isEqualTo("the device was removed");
        advanceSeconds(1);
        assertThat(node.ni(SERVER).state()).isEqualTo(NiStatus.State.UP);
    }
}
