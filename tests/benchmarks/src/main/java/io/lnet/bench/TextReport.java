package io.lnet.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A comparison as tables for the terminal. */
final class TextReport {
    private static final String ROW = "%-40s %-31s %s";

    private TextReport() {}

    static String of(Comparison comparison) {
        List<String> lines = new ArrayList<>();
        for (Metric metric : comparison.scenario().metrics()) {
            Comparison.Series baseline = comparison.baseline(metric);
            String baselineName = baseline.kind().isHaProxy() ? "HAProxy" : baseline.name();
            String heading = metric.unit() + (metric.isHigherBetter() ? ", more is better" : ", less is better");
            lines.add("");
            lines.add(String.format(ROW, comparison.scenario().title(), heading, "x " + baselineName));
            Optional<Comparison.Series> sleeping = comparison.best(metric, kind -> kind == Contender.Kind.HAPROXY);
            for (Comparison.Series series : comparison.series()) {
                boolean isBaseline = series.equals(baseline);
                boolean isShown = isBaseline || !series.kind().isHaProxy() || sleeping.equals(Optional.of(series));
                if (series.has(metric) && isShown) {
                    String ratio = isBaseline ? "1" : text(comparison.ratio(series, metric));
                    lines.add(String.format(ROW, "  " + series.name(), text(Spread.of(series.values(metric))), ratio));
                }
            }
        }
        return String.join("\n", lines);
    }

    static String of(Part part, List<Figure> figures) {
        List<String> lines = new ArrayList<>(List.of("", part.flag() + ": " + part.summary()));
        for (Figure figure : figures) {
            Figure baseline = figure.baseline();
            String ratio = baseline == null
                    ? ""
                    : text(figure.ratio().orElseThrow()) + " x " + baseline.name() + ", " + text(baseline.spread());
            String value = text(figure.spread()) + " " + figure.unit();
            lines.add(String.format("  %-36s %-35s %s", figure.name(), value, ratio)
                    .stripTrailing());
        }
        return String.join("\n", lines);
    }

    private static String text(Spread spread) {
        String number = spread.median() >= 100 ? "%.0f" : spread.median() >= 10 ? "%.1f" : "%.2f";
        return String.format(
                Locale.ROOT, number + " (" + number + "-" + number + ")", spread.median(), spread.min(), spread.max());
    }
}
