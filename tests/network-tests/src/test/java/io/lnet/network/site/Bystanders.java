package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Traffic between healthy nodes, which must neither wait for long nor lose anything. */
final class Bystanders {
    private static final Duration BOUND = Duration.ofSeconds(1);

    private final SimulatedNetwork network;
    private final List<Consumer<IntConsumer>> probes = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private int open;
    private long longestNs;

    Bystanders(SimulatedNetwork network) {
        this.network = network;
    }

    /** A message for each pool. */
    Bystanders puts(SendQueue from, Nid to) {
        for (int bytes : new int[] {0, 256, 8192}) {
            probes.add(done -> from.sendAcknowledged(to, bytes, done));
        }
        return this;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the listener.
    Bystanders pings(SendQueue from, Nid gateway) {
        probes.add(done -> from.node()
                .administration()
                .ping(gateway, Duration.ofMinutes(2))
                .whenComplete((info, failure) -> done.accept(failure == null ? 0 : Errno.EIO)));
        return this;
    }

    /** They send every 50 ms for three seconds, and then every half second. */
    void assertUnharmedFor(Duration time) {
        for (long ms = 0; ms < time.toMillis(); ms += ms < 3000 ? 50 : 500) {
            probes.forEach(this::start);
            network.advance(Duration.ofMillis(ms < 3000 ? 50 : 500));
        }
        network.advance(BOUND);
        assertThat(Duration.ofNanos(longestNs)).as("the longest stall").isLessThan(BOUND);
        assertThat(errors).isEmpty();
        assertThat(open).as("messages still unanswered").isZero();
    }

    private void start(Consumer<IntConsumer> probe) {
        long startNs = network.nowNs();
        open++;
        probe.accept(errno -> {
            open--;
            longestNs = Math.max(longestNs, network.nowNs() - startNs);
            if (errno != 0) {
                errors.add(Errno.describe(errno));
            }
        });
    }
}
