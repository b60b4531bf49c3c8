package io.lnet.bench;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One scenario's samples, set against HAProxy at its best setting or against the default policy. */
record Comparison(Scenario scenario, List<Series> series) {
    /** A contender's samples, one for each round. */
    record Series(String name, Contender.Kind kind, List<Sample> samples) {
        List<Double> values(Metric metric) {
            return samples.stream().map(metric::of).toList();
        }

        boolean has(Metric metric) {
            return kind != Contender.Kind.DIRECT || !metric.needsRelay();
        }
    }

    /** Each figure has its own, since the fastest setting is not always the cheapest. */
    Series baseline(Metric metric) {
        Comparator<Series> rising = Comparator.comparingDouble(
                each -> Spread.of(each.values(metric)).median());
        return series.stream()
                .filter(each -> each.kind() == Contender.Kind.HAPROXY || each.kind() == Contender.Kind.DEFAULT_POLICY)
                .max(metric.isHigherBetter() ? rising : rising.reversed())
                .orElseThrow();
    }

    /** Taken round by round, so that a slow spell of the machine falls on both sides. */
    Spread ratio(Series contender, Metric metric) {
        List<Double> own = contender.values(metric);
        List<Double> base = baseline(metric).values(metric);
        return Spread.of(IntStream.range(0, own.size())
                .mapToObj(round -> own.get(round) / base.get(round))
                .toList());
    }
}
