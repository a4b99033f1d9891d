package jlaunch.core.cli;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import org.jspecify.annotations.Nullable;

/** Writes JSON from maps, collections, strings, numbers, booleans and null. */
public final class Json {
    private Json() {}

    /** Reads the format that follows a mode's {@code =}. */
    public static boolean isWanted(String option, String format) {
        boolean json = format.equalsIgnoreCase("json");
        if (!json && !format.isEmpty() && !format.equals("text")) {
            throw LaunchException.input(option + " takes =json or nothing, not " + Words.excerpt(format));
        }
        return json;
    }

    /** An object from names and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return object;
    }

    public static String text(@Nullable Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(@Nullable Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> object) {
            out.append('{');
            object.forEach((name, member) -> {
                write(name, separate(out, '{'));
                write(member, out.append(": "));
            });
            out.append('}');
        } else if (value instanceof Collection<?> array) {
            out.append('[');
            array.forEach(element -> write(element, separate(out, '[')));
            out.append(']');
        } else if (value instanceof String string) {
            out.append('"');
            string.codePoints().forEach(c -> {
                if (c < ' ' || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                    out.append(String.format("\\u%04x", c));
                } else {
                    out.append(c == '"' || c == '\\' ? "\\" : "").appendCodePoint(c);
                }
            });
            out.append('"');
        } else {
            out.append(value);
        }
    }

    private static StringBuilder separate(StringBuilder out, char opening) {
        return out.charAt(out.length() - 1) == opening ? out : out.append(", ");
    }
}
