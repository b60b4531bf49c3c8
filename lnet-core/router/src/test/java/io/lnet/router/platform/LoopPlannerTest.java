package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.NumberList;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Placement;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.table.PeerTable;
import io.lnet.router.table.Tables;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopPlannerTest {
    private static final NetId TCP = NetId.parse("tcp");
    private static final NetId O2IB = NetId.parse("o2ib");

    @ParameterizedTest
    @CsvSource({"1, 0, 1", "2, 100000, 1", "12, 0, 6", "64, 10000, 8", "64, 400000, 16", "24, 400000, 12"})
    void onOneNodeTheLinksAndTheProcessorsSizeTheLoopsAndNothingIsPinned(int processors, int mbps, int loops) {
        LoopPlanner planner = new LoopPlanner(nodes(1, processors), processors);
        planner.add(ni(TCP), device(mbps, 0));

        assertThat(planner.plan(0))
                .isEqualTo(new Placement(Collections.nCopies(loops, Placement.Loop.ANYWHERE), Map.of()));
    }

    @Test
    void eachNetsLoopsAreOnItsDevicesNode() {
        LoopPlanner planner = new LoopPlanner(nodes(4, 32), 128);
        planner.add(ni(TCP), device(200_000, 1));
        planner.add(ni(O2IB), device(200_000, 3));

        Placement placement = planner.plan(0);

        assertThat(nodesOf(placement, TCP)).hasSize(8).containsOnly(1);
        assertThat(nodesOf(placement, O2IB)).hasSize(4).containsOnly(3);
        assertThat(placement.ofLoop(0).cpus()).isEqualTo(nodes(4, 32).get(1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"[0] | 0", "[0,1] | 1", "[7] | 1", "[] | 1"})
    void aCptThatNamesSomeOfTheNodesOverrulesTheDevice(String partitions, int node) {
        LoopPlanner planner = new LoopPlanner(nodes(2, 8), 16);
        planner.add(ni(TCP).withPartitions(NumberList.parse(partitions)), device(0, 1));

        assertThat(planner.plan(0).loops()).extracting(Placement.Loop::numaNode).containsOnly(node);
    }

    @Test
    void aDeviceThatIsMissingOrOutsideTheCpuSetIsServedFromEveryNodeOfThatSet() {
        LoopPlanner planner = new LoopPlanner(nodes(2, 4), 8);
        planner.add(ni(TCP), null);
        planner.add(ni(O2IB), device(0, 5));

        Placement placement = planner.plan(0);

        assertThat(placement.loops()).extracting(Placement.Loop::numaNode).containsExactly(0, 1, 0, 1);
        assertThat(placement.loopsByNet()).isEmpty();
    }

    @Test
    void theSettingAndTheQuotaLimitTheLoopsAndANetLeftWithoutAnyUsesTheOthers() {
        LoopPlanner planner = new LoopPlanner(nodes(2, 32), 6);
        planner.add(ni(TCP), device(0, 0));
        planner.add(ni(O2IB), device(0, 1));

        assertThat(planner.plan(0).loops()).hasSize(3);
        assertThat(planner.plan(20).loops()).hasSize(20);
        assertThat(planner.plan(1).loopsByNet()).isEmpty();
    }

    @Test
    void aNetsPeersGoToItsLoopsOnly() {
        Placement placement = new Placement(List.of(), Map.of(TCP, List.of(1, 3)));
        PeerTable peers = new Tables(RouterConfig.of(), 4, placement).peers();

        assertThat(NidRange.expand("10.0.0.[1-99]@tcp")).map(peers::loopOf).containsOnly(1, 3);
        assertThat(NidRange.expand("10.0.0.[1-99]@o2ib")).map(peers::loopOf).containsOnly(0, 1, 2, 3);
    }

    private static List<Integer> nodesOf(Placement placement, NetId net) {
        return placement.loopsByNet().get(net).stream()
                .map(loop -> placement.ofLoop(loop).numaNode())
                .toList();
    }

    private static SortedMap<Integer, List<Integer>> nodes(int count, int cpusEach) {
        SortedMap<Integer, List<Integer>> nodes = new TreeMap<>();
        for (int node = 0; node < count; node++) {
            nodes.put(
                    node,
                    IntStream.range(node * cpusEach, (node + 1) * cpusEach)
                            .boxed()
                            .toList());
        }
        return nodes;
    }

    private static NiConfig ni(NetId net) {
        return NiConfig.of(Nid.of(net, 1));
    }

    private static HostInterface device(int mbps, int node) {
        return new HostInterface("eth0", InetAddress.getLoopbackAddress(), true, mbps, node);
    }
}
