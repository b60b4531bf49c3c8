package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The links between the generator and the relays: loopback, or two veth pairs between two namespaces. */
final class Wiring {
    private static final int FIRST_END = 10;
    private static final int LAST_END = 160;

    private final Testbed testbed;
    private final @Nullable Namespace ends;
    private final List<String> enterRelays;
    private int lastEnd = FIRST_END - 1;

    private Wiring(Testbed testbed, @Nullable Namespace ends, List<String> enterRelays) {
        this.testbed = testbed;
        this.ends = ends;
        this.enterRelays = enterRelays;
    }

    static Wiring loopback(Testbed testbed) {
        return new Wiring(testbed, null, List.of());
    }

    static Wiring veth(Testbed testbed) throws IOException {
        Namespace ends = new Namespace(testbed);
        Namespace relays = new Namespace(testbed);
        for (int side = 1; side <= 2; side++) {
            // With one segment at a time, the kernel handles each packet as one from a NIC without offloads.
            // Cubic is Linux's default, and the same on every host.
            ends.run("""
            ip link add side%1$d up mtu 1500 gso_max_segs 1 type veth peer name side%1$d mtu 1500 gso_max_segs 1 netns %2$d
            for host in $(seq %3$d %4$d); do echo address add 10.%1$d.0.$host/24 dev side%1$d; done | ip -batch -
                    ip route replace 10.%1$d.0.0/24 dev side%1$d congctl cubic
            """.formatted(side, relays.pid(), FIRST_END, LAST_END));
            relays.run(
                    "ip address add 10.%1$d.0.1/24 dev side%1$d; ip link set side%1$d up; ip route replace 10.%1$d.0.0/24 dev side%1$d congctl cubic"
                            .formatted(side));
        }
        return new Wiring(testbed, ends, relays.enter());
    }

    /** Only there can a client reach a server with no relay, over the same kind of link. */
    boolean isLoopback() {
        return ends == null;
    }

    /** The words that make the command after them run where the relays do. */
    List<String> enterRelays() {
        return enterRelays;
    }

    /** Moves the calling thread to where the end nodes are. */
    void enterEnds() {
        if (ends != null) {
            ends.enterWithThisThread();
        }
    }

    /** The net tcp is on the clients' side, and any other on the servers'. */
    Nid relayNid(String net) {
        return isLoopback() ? testbed.newNid(net) : onVeth(net, 1);
    }

    List<Nid> endNids(String net, int count) {
        return Stream.generate(() -> isLoopback() ? testbed.newNid(net) : onVeth(net, ++lastEnd))
                .limit(count)
                .toList();
    }

    private static Nid onVeth(String net, int host) {
        return Nid.parse("10.%d.0.%d@%s".formatted(net.equals("tcp") ? 1 : 2, host, net));
    }
}
