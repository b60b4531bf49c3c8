package io.lnet.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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
        return best(metric, kind -> kind.isHaProxy() || kind == Contender.Kind.DEFAULT_POLICY)
                .orElseThrow();
    }

    Optional<Series> best(Metric metric, Predicate<Contender.Kind> among) {
        Comparator<Series> rising = Comparator.comparingDouble(
                each -> Spread.of(each.values(metric)).median());
        return series.stream()
                .filter(each -> among.test(each.kind()))
                .max(metric.isHigherBetter() ? rising : rising.reversed());
    }

    /** The contender's values against the baseline's. */
    Figure figure(String name, Series contender, Metric metric) {
        Series base = baseline(metric);
        return Figure.of(name, metric.unit(), contender.values(metric))
                .against(Figure.of(base.name(), metric.unit(), base.values(metric)));
    }

    Spread ratio(Series contender, Metric metric) {
        return figure(contender.name(), contender, metric).ratio().orElseThrow();
    }
}
