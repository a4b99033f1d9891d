package jlaunch.core.tasks;

import com.google.common.xml.XmlEscapers;
import java.nio.charset.StandardCharsets;
import jlaunch.api.ByteText;

/** The few shapes of SVG that a timeline needs. A {@code style} is attributes, and is written as it is. */
final class Svg {
    private final StringBuilder out = new StringBuilder();

    Svg(int width, int height) {
        out.append("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + width + "\" height=\"" + height
                + "\" viewBox=\"0 0 " + width + " " + height + "\" font-family=\"sans-serif\" font-size=\"12\">\n");
        box(0, 0, width, height, "white", "");
    }

    /** {@code tip} is shown under the pointer. */
    void box(double x, double y, double width, double height, String colour, String tip) {
        out.append("<rect x=\"" + number(x) + "\" y=\"" + number(y) + "\" width=\"" + number(width) + "\" height=\""
                + number(height) + "\" fill=\"" + colour + "\"");
        out.append(tip.isEmpty() ? "/>\n" : "><title>" + escape(tip) + "</title></rect>\n");
    }

    void text(double x, double y, String text, String style) {
        out.append("<text x=\"" + number(x) + "\" y=\"" + number(y) + "\" " + style + ">" + escape(text) + "</text>\n");
    }

    void line(double x, double y, double toX, double toY, String style) {
        path("M" + number(x) + " " + number(y) + "L" + number(toX) + " " + number(toY), style);
    }

    void path(CharSequence steps, String style) {
        if (!steps.isEmpty()) {
            out.append("<path " + style + " d=\"").append(steps).append("\"/>\n");
        }
    }

    String end() {
        return out + "</svg>\n";
    }

    /** To a tenth, which is all that a screen shows. */
    static String number(double value) {
        long tenths = Math.max(0, Math.round(10 * value));
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
    }

    /** XML has no way to write a control character or a byte that is not UTF-8, so each becomes U+FFFD. */
    private static String escape(String text) {
        return XmlEscapers.xmlContentEscaper().escape(new String(ByteText.encode(text), StandardCharsets.UTF_8));
    }
}
