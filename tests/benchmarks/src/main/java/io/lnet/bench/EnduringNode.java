package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouteConfig;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The process of one end node of {@link Endurance}: it serves, sends whatever befalls it, and prints its tally. */
public final class EnduringNode {
    private static final Duration REPORT_INTERVAL = Duration.ofMillis(500);
    private static final int CONCURRENCY = 8;

    /** A run ends at a few errors, since a node with no link fails each message at once. The next starts later. */
    private static final Workload LOAD = Workload.of(
                    Operation.MIXED, 0, 1, 256, 256, 1000, 3000, 4096, 4097, 256, 9000, 65_536, 0, 256, Header.MTU)
            .withConcurrency(CONCURRENCY)
            .withMaxErrors(CONCURRENCY);

    /** The node finds a mended link within seconds, so that the run need not wait for it. */
    private static final String GLOBALS = ", alive_router_check_interval: 5, max_recovery_ping_interval: 2";

    private EnduringNode() {}

    /** The arguments are its NID, its gateway and its partner. It ends with its standard input. */
    public static void main(String[] arguments) {
        Thread.startVirtualThread(EnduringNode::endWithInput);
        System.exit(Testbed.run(
                "node",
                testbed -> run(testbed, Nid.parse(arguments[0]), Nid.parse(arguments[1]), Nid.parse(arguments[2]))));
    }

    private static void run(Testbed testbed, Nid nid, Nid gateway, Nid partner) throws IOException {
        String configuration = Endurance.configuration(List.of(nid), GLOBALS);
        Node node = Node.start(testbed, nid, configuration, RouteConfig.of(partner.net(), gateway));
        Tally ended = Tally.NONE;
        while (true) {
            TrafficClient client = node.startClient(partner, LOAD);
            CompletableFuture<ClientReport> result = client.result();
            do {
                Waits.pause(REPORT_INTERVAL);
                Tally served = Tally.of(0, 0, node.served().errors());
                System.out.println(
                        ended.plus(tallyOf(client.progress())).plus(served).line());
            } while (!result.isDone());
            ClientReport report = Waits.result(result, "the load");
            System.out.println("A run ended: " + report.errors());
            ended = ended.plus(tallyOf(report));
        }
    }

    private static Tally tallyOf(ClientReport report) {
        return Tally.of(report.messages(), report.bytes(), report.errors());
    }

    private static void endWithInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("node: " + e);
        }
        System.exit(0);
    }
}
