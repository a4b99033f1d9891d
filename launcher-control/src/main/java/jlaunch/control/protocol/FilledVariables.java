package jlaunch.control.protocol;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;

/**
 * Remembers which variables a launch or a prolog filled in, so that a launch from inside it does not take them for the
 * user's. The mark holds a checksum of each value: one that the user has changed since is the user's.
 */
public final class FilledVariables {
    public static final String MARK = "JLAUNCH_FILLED";

    private FilledVariables() {}

    public static String mark(Map<String, String> filled) {
        return extend("", filled);
    }

    static String extend(String mark, Map<String, String> filled) {
        StringBuilder text = new StringBuilder(mark);
        for (Map.Entry<String, String> variable : filled.entrySet()) {
            text.append(text.isEmpty() ? "" : ",").append(entry(variable.getKey(), variable.getValue()));
        }
        return text.toString();
    }

    /** The marked variables that still have the values that they were given. */
    public static List<String> names(Environment environment) {
        List<String> names = new ArrayList<>();
        if (environment.has(MARK)) {
            for (String entry : Splitter.on(',').split(environment.get(MARK).orElse(""))) {
                String name = entry.substring(0, Math.max(0, entry.indexOf(':')));
                if (entry.equals(entry(name, environment.get(name).orElse("")))) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    public static Environment without(Environment environment) {
        List<String> names = names(environment);
        return names.isEmpty() ? environment : environment.keep(name -> !names.contains(name));
    }

    private static String entry(String name, String value) {
        return name + ":" + Integer.toHexString(value.hashCode());
    }
}
