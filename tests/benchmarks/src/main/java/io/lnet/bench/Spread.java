package io.lnet.bench;

import java.util.List;

/** The median of some values, with the least and the greatest. */
record Spread(double median, double min, double max) {
    static Spread of(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int size = sorted.size();
        return new Spread((sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2, sorted.getFirst(), sorted.getLast());
    }
}
