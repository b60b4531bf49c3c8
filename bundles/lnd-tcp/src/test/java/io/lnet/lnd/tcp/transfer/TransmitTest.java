package io.lnet.lnd.tcp.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.lnd.tcp.wire.Cookies;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class TransmitTest {
    @Property(seed = "988")
    void foldedAcksNameEachCookieExactlyOnce(
            @ForAll @Size(max = 20) List<@IntRange(max = 20) Integer> steps, @ForAll boolean acrossTheSignBit) {
        long base = acrossTheSignBit ? Long.MAX_VALUE - 10 : Cookies.FIRST;
        List<Transmit> noops = new ArrayList<>(List.of(new Transmit()));
        noops.getFirst().cookie1 = Cookies.KEEPALIVE;
        for (int step : new LinkedHashSet<>(steps)) {
            if (!noops.getLast().mergeAck(base + step)) {
                noops.add(new Transmit());
                noops.getLast().cookie1 = base + step;
            }
        }
        for (int step = 0; step <= 21; step++) {
            long cookie = base + step;
            assertThat(noops)
                    .filteredOn(noop -> Cookies.covers(noop.cookie0, noop.cookie1, cookie))
                    .hasSize(steps.contains(step) ? 1 : 0);
        }
        assertThat(noops.stream()
                        .mapToLong(noop -> Cookies.count(noop.cookie0, noop.cookie1))
                        .sum())
                .isEqualTo(Math.max(1, steps.stream().distinct().count()));
    }
}
