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
        for (Scenario.Target target : comparison.scenario().targets()) {
            Figure figure = figure(comparison, target.toO2ib() ? routed.getLast() : routed.getFirst(), target.metric());
            figures.add(
                    target.metric().isHigherBetter()
                            ? figure.atLeast(target.ratio(), figure.name())
                            : figure.atMost(target.ratio(), figure.name()));
        }
        return figures;
    }

    private static Figure figure(Comparison comparison, Comparison.Series series, Metric metric) {
        String name = comparison.scenario().title().replaceFirst(",.*", "")
                + series.name().replace("router", "") + ", " + metric.unit() + " / HAProxy";
        return comparison.figure(name, series, metric);
    }
}
