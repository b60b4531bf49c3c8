package io.lnet.osgi;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.osgi.Peers.Node;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The two {@link Peers} under endless checked traffic both ways. For each line of input it lets more messages through, and
 * then prints a verdict: everything that a peer could have noticed since the traffic began.
 */
final class SteadyPeers {
    static final String VERDICT = "noticed: ";

    private static final Workload LOAD =
            Workload.of(Operation.MIXED, 0, 100, 4097, 65_536, 1 << 20).withConcurrency(8);
    private static final int MESSAGES_PER_VERDICT = 20;
    private static final int FULL_HEALTH = 1000;
    private static final Set<String> CONNECTION_COUNTERS =
            Set.of("connections", "accepted", "dialled", "established", "connect_attempts");

    private SteadyPeers() {}

    /** One node with the messages that it sends. */
    private record Sender(Node node, TrafficClient client) {
        Sender(Node node, Node target) {
            this(node, TrafficClient.start(node.router.endpoint(), System::nanoTime, target.nid, LOAD));
        }

        Map<String, Long> connections() {
            Map<String, Long> counters = new TreeMap<>(ni().lndCounters());
            counters.keySet().retainAll(CONNECTION_COUNTERS);
            return counters;
        }

        List<String> faults() {
            List<String> faults = new ArrayList<>(client.progress().errors().first());
            faults.addAll(node.server.report().errors().first());
            Administration administration = node.router.administration();
            Stream<Health> neighbours = administration.peers().join().stream()
                    .flatMap(peer -> peer.nis().stream())
                    .map(PeerNiStatus::health);
            Stream.concat(Stream.of(ni().health()), neighbours)
                    .filter(health ->
                            health.value() < FULL_HEALTH || !health.failures().isEmpty())
                    .forEach(health -> faults.add(node.nid + " sees " + health));
            if (administration.statistics().join().resends() > 0) {
                faults.add(node.nid + " has resent");
            }
            if (connections().getOrDefault("connections", 0L) == 0) {
                faults.add(node.nid + " has no connection");
            }
            return faults;
        }

        private NiStatus ni() {
            return node.router.administration().nis().join().getFirst();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Peers.run(arguments, (tcp, o2ib) -> {
            judge(List.of(new Sender(tcp, o2ib), new Sender(o2ib, tcp)));
            // The router may be gone by now, and closing would wait for it.
            Runtime.getRuntime().halt(0);
        });
    }

    private static void judge(List<Sender> senders) throws InterruptedException {
        advance(senders, 5 * MESSAGES_PER_VERDICT);
        List<Map<String, Long>> before = connections(senders);
        Scanner requests = new Scanner(System.in, StandardCharsets.UTF_8);
        while (requests.hasNextLine()) {
            requests.nextLine();
            advance(senders, MESSAGES_PER_VERDICT);
            List<String> noticed = new ArrayList<>();
            senders.forEach(sender -> noticed.addAll(sender.faults()));
            List<Map<String, Long>> now = connections(senders);
            if (!now.equals(before)) {
                noticed.add("the connections were " + before + " and are " + now);
            }
            System.out.println(VERDICT + noticed);
        }
    }

    private static void advance(List<Sender> senders, int messages) throws InterruptedException {
        for (Sender sender : senders) {
            long goal = sender.client.progress().messages() + messages;
            Peers.await(() -> sender.client.progress().messages() >= goal
                    || senders.stream().anyMatch(any -> !any.faults().isEmpty()));
        }
    }

    private static List<Map<String, Long>> connections(List<Sender> senders) {
        return senders.stream().map(Sender::connections).toList();
    }
}
