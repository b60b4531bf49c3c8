package io.lnet.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every figure of a run as JSON, with each round's value and every HAProxy setting. */
final class JsonReport {
    private JsonReport() {}

    static String of(
            Map<String, String> setup, List<Comparison> comparisons, String reloads, Map<Part, List<Figure>> parts) {
        String facts =
                join(setup.entrySet().stream().map(fact -> quote(fact.getKey()) + ": " + quote(fact.getValue())), ", ");
        return "{\"setup\": {" + facts + "},\n \"scenarios\": [\n"
                + join(comparisons.stream().map(JsonReport::scenario), ",\n") + "],\n \"reloads\": " + reloads
                + ",\n \"parts\": {" + join(parts.entrySet().stream().map(JsonReport::part), ",") + "}}\n";
    }

    private static String part(Map.Entry<Part, List<Figure>> part) {
        return "\n  " + quote(part.getKey().label()) + ": ["
                + join(part.getValue().stream().map(figure -> "\n    " + figure(figure)), ",") + "]";
    }

    private static String figure(Figure figure) {
        Figure baseline = figure.baseline();
        return "{\"name\": %s, \"unit\": %s, \"value\": %s, \"rounds\": [%s], \"ratio\": %s, \"baseline\": %s}"
                .formatted(
                        quote(figure.name()),
                        quote(figure.unit()),
                        spread(figure.spread()),
                        join(figure.values().stream().map(JsonReport::number), ", "),
                        figure.ratio().map(JsonReport::spread).orElse("null"),
                        baseline == null ? "null" : figure(baseline));
    }

    private static String scenario(Comparison comparison) {
        Stream<String> figures = comparison.series().stream()
                .flatMap(series -> comparison.scenario().metrics().stream()
                        .filter(series::has)
                        .map(metric -> figure(comparison, series, metric)));
        return "  {\"title\": %s, \"figures\": [\n%s]}"
                .formatted(quote(comparison.scenario().title()), join(figures, ",\n"));
    }

    private static String figure(Comparison comparison, Comparison.Series series, Metric metric) {
        List<Double> values = series.values(metric);
        return "    {\"path\": %s, \"unit\": %s, \"value\": %s, \"baseline\": %s, \"ratio\": %s, \"rounds\": [%s]}"
                .formatted(
                        quote(series.name()),
                        quote(metric.unit()),
                        spread(Spread.of(values)),
                        quote(comparison.baseline(metric).name()),
                        spread(comparison.ratio(series, metric)),
                        join(values.stream().map(JsonReport::number), ", "));
    }

    static String spread(Spread spread) {
        return "{\"median\": %s, \"min\": %s, \"max\": %s}"
                .formatted(number(spread.median()), number(spread.min()), number(spread.max()));
    }

    private static String number(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.4f", value) : "null";
    }

    private static String quote(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private static String join(Stream<String> parts, String separator) {
        return parts.collect(Collectors.joining(separator));
    }
}
