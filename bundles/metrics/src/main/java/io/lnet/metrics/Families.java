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

/** The metrics of one scrape. Of two series with equal labels, the first holds. */
record Families(Map<String, Family> families, List<MetricSnapshot> histograms, Labels labels) {
    /** No metric has more series than this, whatever the configuration and the peers. */
    static final int MAX_SERIES = 1024;

    static final double NS_PER_SECOND = 1e9;

    record Family(boolean isCounter, String help, Map<Labels, Double> series) {}

    Families() {
        this(new LinkedHashMap<>(), new ArrayList<>(), Labels.EMPTY);
    }

    /** A view that gives each gauge, flag and counter this label too. */
    Families with(String label, Object value) {
        return new Families(families, histograms, labels.add(label, text(value)));
    }

    void gauge(String name, String help, Number value) {
        add(false, name, help, value);
    }

    void flag(String name, String help, boolean value) {
        gauge(name, help, value ? 1 : 0);
    }

    /** The name is without {@code _total}. */
    void counter(String name, String help, Number value) {
        add(true, name, help, value);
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

    private void add(boolean isCounter, String name, String help, Number value) {
        Map<Labels, Double> series =
                families.computeIfAbsent(name, absent -> new Family(isCounter, help, new TreeMap<>())).series;
        if (series.size() < MAX_SERIES) {
            series.putIfAbsent(labels, value.doubleValue());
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
