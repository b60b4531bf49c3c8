package io.lnet.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** How long healthy nodes wait while others are dead or out of reach. It prints each case as it ends. */
final class StallBench {
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    /** For each dead node: its listener, and three connections. */
    private static final int SOCKETS_PER_NODE = 4;

    private StallBench() {}

    static List<Figure> run(Testbed testbed, List<StallCase> cases) throws IOException {
        int mostNodes = cases.stream().mapToInt(StallCase::nodes).max().orElse(0);
        Crowd.requireDescriptors(StallCase.NETS.size() * SOCKETS_PER_NODE * mostNodes);
        System.out.println(StallResult.heading());
        List<StallResult> results = new ArrayList<>();
        while (results.size() < cases.size()) {
            StallCase first = cases.get(results.size());
            List<StallCase> alike = cases.stream()
                    .skip(results.size())
                    .takeWhile(first::sharesRoutersWith)
                    .toList();
            try (Testbed own = testbed.start(Testbed::new)) {
                results.addAll(runWhileClean(start(own, alike), alike));
            }
        }
        return summarise(results);
    }

    private static StallNetwork start(Testbed testbed, List<StallCase> cases) throws IOException {
        int loops = cases.getFirst().loops();
        return switch (cases.getFirst().trouble().setting) {
            case ONE_ROUTER -> OneRouterNetwork.withDefaults(testbed, loops);
            case SHORT_OF_MEMORY -> OneRouterNetwork.shortOfMemory(testbed, loops, cases);
            case TWO_ROUTERS -> new TwoRouterNetwork(testbed, loops);
        };
    }

    /** It stops after a case that leaves messages in a router, since they would be held against the next. */
    private static List<StallResult> runWhileClean(StallNetwork network, List<StallCase> cases) throws IOException {
        List<StallResult> results = new ArrayList<>();
        for (StallCase next : cases) {
            StallResult result = network.run(next);
            System.out.println(result.line());
            results.add(result);
            if (results.size() < cases.size() && !Waits.atMost(DRAIN_LIMIT, network::isEmpty)) {
                System.out.println(
                        "  " + network.buffersInUse() + " buffers are still in use, so new routers take over.");
                break;
            }
        }
        return results;
    }

    /** A figure's values are those of its cases, in the order of the table. */
    static List<Figure> summarise(List<StallResult> results) {
        List<Figure> figures = new ArrayList<>();
        for (Trouble trouble : Trouble.values()) {
            List<StallResult> cases = results.stream()
                    .filter(result -> result.of().trouble() == trouble)
                    .toList();
            if (!cases.isEmpty()) {
                figures.add(Figure.of(
                        "longest stall, " + trouble.label,
                        "ms",
                        cases,
                        result -> result.longestStall().toNanos() / 1e6));
            }
        }
        figures.add(Figure.of(
                "bystanders lost",
                "messages",
                results.stream().mapToInt(StallResult::lost).sum()));
        figures.add(Figure.of(
                "missed, of " + results.size(),
                "cases",
                results.stream()
                        .filter(StallResult::missed)
                        .mapToInt(missed -> 1)
                        .sum()));
        return figures;
    }
}
