package io.lnet.bench;

import java.util.ArrayList;
import java.util.List;

/** The figures of the comparison with HAProxy that have a target. */
final class Headlines {
    private Headlines() {}

    static List<Figure> of(Comparison comparison) {
        List<Figure> figures = new ArrayList<>();
        if (comparison.series().stream().noneMatch(series -> series.kind() == Contender.Kind.HAPROXY)) {
            return figures;
        }
        List<Comparison.Series> routed = comparison.series().stream()
                .filter(series -> series.kind() == Contender.Kind.ROUTER)
                .toList();
        for (Metric metric : comparison.scenario().metrics()) {
            Figure tcp = figure(comparison, routed.getFirst(), metric);
            switch (metric) {
                case THROUGHPUT -> {
                    Figure o2ib = figure(comparison, routed.getLast(), metric);
                    figures.add(tcp.atLeast(1, tcp.name()));
                    figures.add(o2ib.atLeast(0.9, o2ib.name()));
                }
                case RATE -> figures.add(tcp.atLeast(1, tcp.name()));
                case CPU_PER_BYTE -> figures.add(tcp.atMost(1, tcp.name()));
                case P50 -> figures.add(tcp.atMost(1.1, tcp.name()));
                case P99 -> figures.add(tcp.atMost(1.5, tcp.name()));
                case CPU_PER_MESSAGE -> {}
            }
        }
        return figures;
    }

    private static Figure figure(Comparison comparison, Comparison.Series series, Metric metric) {
        String name = comparison.scenario().title().replaceFirst(",.*", "")
                + series.name().replace("router", "") + ", " + metric.unit() + " / HAProxy";
        return comparison.figure(name, series, metric);
    }
}
