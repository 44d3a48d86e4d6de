package dev.trinopaimon.benchmark.timing;

import java.util.List;

import static com.google.common.xml.XmlEscapers.xmlContentEscaper;
import static dev.trinopaimon.benchmark.timing.Side.ICEBERG;
import static java.util.Locale.ENGLISH;

/**
 * An SVG bar chart of this connector's times as multiples of the Iceberg connector's.
 */
public final class RatioChart
{
    private static final int LABEL_WIDTH = 340;
    private static final int BARS_WIDTH = 400;
    private static final int MARGIN = 50;
    private static final int ROW_HEIGHT = 22;

    private RatioChart() {}

    public static String draw(List<Comparison> comparisons)
    {
        List<Comparison> rows = comparisons.stream().filter(comparison -> comparison.ratioTo(ICEBERG).isPresent()).toList();
        double largest = rows.stream().mapToDouble(row -> row.ratioTo(ICEBERG).orElseThrow()).reduce(1, Math::max);
        int bottom = MARGIN + rows.size() * ROW_HEIGHT;
        int parity = LABEL_WIDTH + (int) (BARS_WIDTH / largest);

        StringBuilder svg = new StringBuilder(
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="10" y="24" font-weight="bold">Time as a multiple of the Iceberg connector's (shorter is faster)</text>
                <path d="M%s %s V%s" stroke="gray" stroke-dasharray="4"/>
                <text x="%3$s" y="%s" text-anchor="middle" fill="gray">Iceberg</text>
                """.formatted(LABEL_WIDTH + BARS_WIDTH + MARGIN, bottom + 30, parity, MARGIN - 6, bottom, bottom + 16));
        int top = MARGIN;
        for (Comparison row : rows) {
            double ratio = row.ratioTo(ICEBERG).orElseThrow();
            int width = (int) (BARS_WIDTH * ratio / largest);
            svg.append(text(LABEL_WIDTH - 8, top, "end", row.work()))
                    .append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"steelblue\"/>\n".formatted(LABEL_WIDTH, top, width))
                    .append(text(LABEL_WIDTH + width + 6, top, "start", String.format(ENGLISH, "%.2f", ratio)));
            top += ROW_HEIGHT;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String text(int left, int top, String anchor, String text)
    {
        return "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n".formatted(left, top + 13, anchor, xmlContentEscaper().escape(text));
    }
}
