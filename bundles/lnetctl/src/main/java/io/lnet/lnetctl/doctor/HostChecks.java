package io.lnet.lnetctl.doctor;

import io.lnet.api.NetType;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.NiStatus;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Limits of the host that the router's peers and load have come near. */
record HostChecks(Observation seen, HostLimits host) {
    private static final double NEARLY_ALL = 0.8;
    private static final int FEWEST_OVERFLOWS = 10;

    Stream<Finding> findings() {
        return Stream.of(
                        neighbourTable(),
                        socketBuffer("tcp_wmem"),
                        socketBuffer("tcp_rmem"),
                        pipes(),
                        lockedMemory(),
                        descriptors())
                .flatMap(Optional::stream);
    }

    private Optional<Finding> neighbourTable() {
        long neighbours = seen.last().peerNis().count();
        return host.setting("net/ipv4/neigh/default/gc_thresh3")
                .filter(most -> neighbours > NEARLY_ALL * most)
                .map(most -> Finding.warning(
                        "the host's neighbour table is too small",
                        "it holds " + most + " entries, and the router knows " + neighbours + " NIDs",
                        "set net.ipv4.neigh.default.gc_thresh3 to " + 4 * neighbours
                                + ", and gc_thresh2 to half of that"));
    }

    private Optional<Finding> socketBuffer(String name) {
        boolean usesTcp = seen.last().nis().stream()
                .anyMatch(ni -> ni.config().net().type() == NetType.TCP || hasProvider(ni, "iwarp"));
        return host.setting("net/ipv4/" + name)
                .filter(most -> usesTcp && most < Header.MTU)
                .map(most -> Finding.warning(
                        "the host's socket buffers are too small",
                        "net.ipv4." + name + " ends at " + most + " bytes, which is less than one message",
                        "raise its last number to 16777216"));
    }

    private Optional<Finding> pipes() {
        long overflows = growth("pipe_overflows");
        return overflows < FEWEST_OVERFLOWS || overflows < growth("payloads_spliced")
                ? Optional.empty()
                : Optional.of(
                        Finding.warning(
                                "the host's pipes are too small",
                                overflows + " payloads had to be copied " + seen.span(),
                                "set fs.pipe-max-size to 4194304, and fs.pipe-user-pages-soft to 65536 for each loop, and restart the router"));
    }

    private long growth(String counter) {
        ToLongFunction<Observation.Sample> sum = sample -> sample.nis().stream()
                .mapToLong(ni -> ni.lndCounters().getOrDefault(counter, 0L))
                .sum();
        return sum.applyAsLong(seen.last()) - sum.applyAsLong(seen.first());
    }

    private Optional<Finding> lockedMemory() {
        long needed = seen.config().buffers().bytes();
        boolean pins =
                seen.last().nis().stream().anyMatch(ni -> hasProvider(ni, "rdma-core")) && !host.mayLockAnyMemory();
        return host.processLimit("locked memory")
                .filter(most -> pins && most < needed)
                .map(most -> Finding.warning(
                        "the memlock limit is too low",
                        "it is " + (most >> 20) + " MiB, and the pools may need " + (needed >> 20),
                        "set LimitMEMLOCK=infinity in the systemd unit"));
    }

    private static boolean hasProvider(NiStatus ni, String provider) {
        return provider.equals(ni.lndTunables().get("provider"));
    }

    private Optional<Finding> descriptors() {
        int open = host.openDescriptors();
        return host.processLimit("open files")
                .filter(most -> open > NEARLY_ALL * most)
                .map(most -> Finding.warning(
                        "the router is running out of descriptors",
                        open + " of " + most + " are open",
                        "raise LimitNOFILE in the systemd unit"));
    }
}
