package io.lnet.bench;

import java.util.List;
import java.util.Locale;

/** The headline ratios as an SVG: a bar for each median, a line for its spread, and a mark at its target. */
final class RatioPlot {
    private static final int LEFT = 370;
    private static final int TOP = 40;
    private static final int WIDTH = 360;
    private static final int ROW = 24;
    private static final double LONGEST = 3;

    private RatioPlot() {}

    static String svg(List<Figure> figures) {
        StringBuilder rows = new StringBuilder();
        int y = TOP;
        for (Figure figure : figures) {
            Figure.Headline headline = figure.headline();
            if (headline != null) {
                rows.append(row(headline, figure.ratio().orElseThrow(), y));
                y += ROW;
            }
        }
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 %1$s" font-family="sans-serif" font-size="12">
                <rect width="860" height="%1$s" fill="white"/>
                <text x="10" y="20" font-size="14">Ratios to a baseline in the same run: median, spread, and a black mark\
                 at the target. Orange misses it.</text>
                """.formatted(y + 30));
        for (int halves = 0; halves <= 2 * LONGEST; halves++) {
            svg.append(line(x(halves / 2.0), TOP, 0, y - TOP, "#ddd"));
            svg.append(text(x(halves / 2.0), y + 16, "middle", Double.toString(halves / 2.0)));
        }
        return svg.append(rows).append("</svg>\n").toString();
    }

    private static String row(Figure.Headline headline, Spread ratio, int y) {
        boolean met =
                headline.isHigherBetter() ? ratio.median() >= headline.target() : ratio.median() <= headline.target();
        String figures = String.format(
                Locale.ROOT,
                "%.2f (%s %.2f)",
                ratio.median(),
                headline.isHigherBetter() ? "min" : "max",
                headline.target());
        return text(LEFT - 8, y + 16, "end", headline.label())
                + "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"%s\"/>\n"
                        .formatted(LEFT, y + 4, x(ratio.median()) - LEFT, met ? "#7ab8e0" : "#f0a050")
                + line(x(ratio.min()), y + 12, x(ratio.max()) - x(ratio.min()), 0, "#555")
                + line(x(headline.target()), y + 1, 0, ROW - 2, "black")
                + text(LEFT + WIDTH + 12, y + 16, "start", figures);
    }

    /** A bar that is too long ends at the edge; its number stands beside it. */
    private static long x(double ratio) {
        return LEFT + Math.round(WIDTH * Math.min(ratio, LONGEST) / LONGEST);
    }

    private static String line(long x, long y, long right, long down, String colour) {
        return "<path d=\"M%s %sl%s %s\" stroke=\"%s\" stroke-width=\"1.5\"/>\n".formatted(x, y, right, down, colour);
    }

    private static String text(long x, long y, String anchor, String words) {
        return "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n".formatted(x, y, anchor, words);
    }
}
