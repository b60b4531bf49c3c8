package io.lnet.metrics;

import io.lnet.internal.admin.Timings;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The metrics of one scrape. Labels are given as names and values in turn; of equal ones the first holds. */
final class Families {
    /** No metric has more series than this, whatever the configuration and the peers. */
    static final int MAX_SERIES = 1024;

    static final double NS_PER_SECOND = 1e9;

    private record Family(boolean isCounter, String help, Map<Labels, Double> series) {}

    private final Map<String, Family> families = new LinkedHashMap<>();
    private final List<MetricSnapshot> histograms = new ArrayList<>();

    void gauge(String name, String help, Number value, Object... labels) {
        add(false, name, help, value, labels);
    }

    void flag(String name, String help, boolean value, Object... labels) {
        gauge(name, help, value ? 1 : 0, labels);
    }

    /** The name is without {@code _total}. */
    void counter(String name, String help, Number value, Object... labels) {
        add(true, name, help, value, labels);
    }

    void histogram(String name, String help, Timings.Histogram histogram) {
        double[] bounds = DoubleStream.concat(
                        histogram.upperBoundsNs().stream().mapToDouble(ns -> ns / NS_PER_SECOND),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        long[] counts = histogram.counts().stream().mapToLong(Long::longValue).toArray();
        histograms.add(HistogramSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                        .sum(histogram.sumSeconds())
                        .build())
                .build());
    }

    MetricSnapshots snapshots() {
        List<MetricSnapshot> all = new ArrayList<>(histograms);
        families.forEach((name, family) -> all.add(family.isCounter ? counterOf(name, family) : gaugeOf(name, family)));
        return new MetricSnapshots(all);
    }

    private void add(boolean isCounter, String name, String help, Number value, Object[] labels) {
        Map<Labels, Double> series =
                families.computeIfAbsent(name, absent -> new Family(isCounter, help, new TreeMap<>())).series;
        if (series.size() < MAX_SERIES) {
            series.putIfAbsent(
                    Labels.of(Stream.of(labels).map(Families::text).toArray(String[]::new)), value.doubleValue());
        }
    }

    private static String text(Object label) {
        return label instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : label.toString();
    }

    private static MetricSnapshot counterOf(String name, Family family) {
        CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(family.help);
        family.series.forEach((labels, value) -> counter.dataPoint(
                CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
        return counter.build();
    }

    private static MetricSnapshot gaugeOf(String name, Family family) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(family.help);
        family.series.forEach((labels, value) -> gauge.dataPoint(
                GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
        return gauge.build();
    }
}
