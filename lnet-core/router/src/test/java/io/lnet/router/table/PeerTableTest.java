package io.lnet.router.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.io.Placement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PeerTableTest {
    private final PeerTable table = new PeerTable(new Udsp(), 4, Placement.NONE);

    private static Nid nid(int address) {
        return Nid.of(NetId.parse("tcp"), 0x0A00_0000 + address);
    }

    @Test
    void recordsSurviveGrowthAndTheRemovalOfOthers() {
        List<PeerNi> made =
                IntStream.range(0, 10_000).mapToObj(i -> table.obtain(nid(i))).toList();
        table.forget(List.of(made.get(5000)));
        for (int i = 0; i < made.size(); i++) {
            assertThat(table.find(nid(i))).isSameAs(i == 5000 ? null : made.get(i));
        }
    }

    @Test
    void stridedAddressesSpreadEvenlyOverTheLoops() {
        assertThat(IntStream.range(0, 1000)
                        .mapToObj(i -> table.loopOf(nid(4 * i)))
                        .collect(Collectors.groupingBy(loop -> loop, Collectors.counting())))
                .hasSize(4)
                .allSatisfy((loop, count) -> assertThat(count).isBetween(240L, 260L));
    }
}
