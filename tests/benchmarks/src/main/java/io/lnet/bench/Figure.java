package io.lnet.bench;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One quantity with a value for each round, and the same of a baseline if it has one.
 *
 * @param headline its short name in the plot of ratios, if it belongs there
 */
record Figure(
        String name,
        String unit,
        List<Double> values,
        @Nullable Figure baseline,
        @Nullable Headline headline) {
    /** What the plot says of a ratio, and the bound that it should keep. */
    record Headline(String label, double target, boolean isHigherBetter) {}

    static Figure of(String name, String unit, List<Double> values) {
        return new Figure(name, unit, values, null, null);
    }

    static Figure of(String name, String unit, double value) {
        return of(name, unit, List.of(value));
    }

    static <T> Figure of(String name, String unit, List<T> rounds, ToDoubleFunction<T> value) {
        return of(name, unit, rounds.stream().map(value::applyAsDouble).toList());
    }

    Figure against(Figure base) {
        return new Figure(name, unit, values, base, headline);
    }

    Figure atMost(double ratio, String label) {
        return new Figure(name, unit, values, baseline, new Headline(label, ratio, false));
    }

    Figure atLeast(double ratio, String label) {
        return new Figure(name, unit, values, baseline, new Headline(label, ratio, true));
    }

    Spread spread() {
        return Spread.of(values);
    }

    /** Taken round by round, so that a slow spell of the machine falls on both sides. */
    Optional<Spread> ratio() {
        return Optional.ofNullable(baseline)
                .map(base -> Spread.of(IntStream.range(0, values.size())
                        .mapToObj(round -> values.get(round) / base.values.get(round))
                        .toList()));
    }
}
