package io.lnet.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Throughput over time as an SVG, with a mark at each reload. */
final class ThroughputPlot {
    private static final int LEFT = 60;
    private static final int TOP = 50;
    private static final int WIDTH = 720;
    private static final int HEIGHT = 220;
    private static final int MAX_TICKS = 6;

    private final List<Point> points = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private double seconds;

    private record Point(double seconds, double megabytesPerSecond) {}

    private record Mark(double seconds, String label) {}

    /** The bytes that moved in the next stretch of time. */
    void add(long elapsedNs, long bytes) {
        seconds += elapsedNs / 1e9;
        points.add(new Point(seconds, bytes * 1e3 / elapsedNs));
    }

    void mark(String label) {
        marks.add(new Mark(seconds, label));
    }

    String svg() {
        double peak = Math.max(
                1, points.stream().mapToDouble(Point::megabytesPerSecond).max().orElse(0));
        long step = tickStep(peak);
        double ceiling = Math.ceil(peak / step) * step;
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 320" font-family="sans-serif" font-size="12">
                <rect width="800" height="320" fill="white"/>
                <text x="60" y="20" font-size="14">Payload through the router in MB/s; each dashed line starts an lnd reload</text>
                <text x="420" y="310" text-anchor="middle">seconds</text>
                """);
        for (long value = 0; value <= ceiling; value += step) {
            double y = y((double) value, ceiling);
            svg.append(format("<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>%n", LEFT, y, WIDTH));
            svg.append(text(LEFT - 8, y + 4, "end", Long.toString(value)));
        }
        for (long second = 0; second <= seconds; second += tickStep(seconds)) {
            svg.append(text(x((double) second), TOP + HEIGHT + 18, "middle", Long.toString(second)));
        }
        for (Mark mark : marks) {
            double x = x(mark.seconds());
            svg.append(format("<path d=\"M%.1f %dv%d\" stroke=\"#c60\" stroke-dasharray=\"4\"/>%n", x, TOP, HEIGHT));
            svg.append(text(x, TOP - 6, "middle", mark.label()));
        }
        svg.append("<polyline fill=\"none\" stroke=\"#06a\" stroke-width=\"1.5\" points=\"");
        points.forEach(point ->
                svg.append(format("%.1f,%.1f ", x(point.seconds()), y(point.megabytesPerSecond(), ceiling))));
        return svg.append("\"/>\n</svg>\n").toString();
    }

    /** The least of 1, 2, 5, 10, 20... that covers the range in a few ticks. */
    private static long tickStep(double range) {
        for (long power = 1; ; power *= 10) {
            for (long step : List.of(power, 2 * power, 5 * power)) {
                if (range / step <= MAX_TICKS) {
                    return step;
                }
            }
        }
    }

    private double x(double second) {
        return LEFT + WIDTH * second / seconds;
    }

    private static double y(double value, double ceiling) {
        return TOP + HEIGHT * (1 - value / ceiling);
    }

    private static String text(double x, double y, String anchor, String words) {
        return format("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>%n", x, y, anchor, words);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
