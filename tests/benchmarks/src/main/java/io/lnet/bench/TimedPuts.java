package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.internal.config.RouteConfig;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The process of the client and the server of {@link LossyRailBench}. It sends PUTs, and prints a line for each window. */
public final class TimedPuts {
    private static final Duration WINDOW = Duration.ofSeconds(5);

    private static final String PREFIX = "window ";
    private static final int MOST_WINDOWS = 200;
    private static final Workload PUTS =
            Workload.of(Operation.PUT, 65_536).withConcurrency(8).withDuration(WINDOW);

    /** What one window measured. */
    record Window(double p99Ms, double longestMs) {}

    private TimedPuts() {}

    /** The arguments are the client, its gateway, the server and its gateway. */
    public static void main(String[] arguments) {
        System.exit(Testbed.run(
                "puts",
                testbed -> run(testbed, Stream.of(arguments).map(Nid::parse).toList())));
    }

    static List<Window> windowsIn(String output) {
        return output.substring(0, output.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith(PREFIX))
                .map(line -> line.split(" ", -1))
                .map(words -> new Window(Long.parseLong(words[1]) / 1e6, Long.parseLong(words[2]) / 1e6))
                .toList();
    }

    private static void run(Testbed testbed, List<Nid> nids) throws IOException {
        Node client = start(testbed, nids.get(0), nids.get(1), nids.get(2));
        Node server = start(testbed, nids.get(2), nids.get(3), nids.get(0));
        for (int i = 0; i < MOST_WINDOWS; i++) {
            ClientReport.Latency latency = client.send(server, PUTS).latency();
            System.out.println(PREFIX + latency.p99Ns() + " " + latency.maxNs());
        }
    }

    private static Node start(Testbed testbed, Nid nid, Nid gateway, Nid partner) throws IOException {
        return Node.startDiscovering(
                testbed, LossyRailBench.DEFAULTS, List.of(nid), RouteConfig.of(partner.net(), gateway));
    }
}
