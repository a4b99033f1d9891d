package jlaunch.proxy.pmi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import org.jspecify.annotations.Nullable;

/** A PMI request or reply in either version: fields in order, the command first. */
final class PmiMessage {
    private static final int FEW_FIELDS = 8;
    private static final int LONGEST_UNQUOTED = 40;

    /** Names and values in turn. */
    private final List<String> fields;

    private @Nullable Map<String, String> index;

    PmiMessage(List<String> fields) {
        this.fields = fields;
    }

    static PmiMessage of(String command) {
        return new PmiMessage(List.of("cmd", command));
    }

    PmiMessage with(String... namesAndValues) {
        List<String> more = new ArrayList<>(fields.size() + namesAndValues.length);
        more.addAll(fields);
        Collections.addAll(more, namesAndValues);
        return new PmiMessage(more);
    }

    String command() {
        return fields.isEmpty() ? "" : value(0);
    }

    int size() {
        return fields.size() / 2;
    }

    String name(int field) {
        return fields.get(2 * field);
    }

    String value(int field) {
        return fields.get(2 * field + 1);
    }

    String get(String name, String absent) {
        String value = find(name);
        return value == null ? absent : value;
    }

    String get(String name) {
        String value = find(name);
        if (value == null) {
            throw LaunchException.input(Words.excerpt(command()) + " lacks its " + name);
        }
        return value;
    }

    /** A count; 0 if it is absent. */
    int count(String name) {
        return Words.number(name, get(name, "0").strip(), 0, Integer.MAX_VALUE);
    }

    /** Numbered pairs, such as {@code info_key_0} and {@code info_val_0}. */
    Map<String, String> pairs(String countName, String keyPrefix, String valuePrefix) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0, count = count(countName); i < count; i++) {
            pairs.put(get(keyPrefix + i), get(valuePrefix + i));
        }
        return pairs;
    }

    /** A program and its numbered arguments. Clients differ on whether those start at 0 or 1. */
    List<String> commandLine(String programName, String countName, String prefix) {
        List<String> words = new ArrayList<>(List.of(get(programName)));
        int first = find(prefix + 0) == null ? 1 : 0;
        for (int i = 0, count = count(countName); i < count; i++) {
            words.add(get(prefix + (first + i)));
        }
        return words;
    }

    /** The parts that each begin at a field of this name. */
    List<PmiMessage> partsFrom(String name) {
        List<PmiMessage> parts = new ArrayList<>();
        for (int i = 0; i < size(); i++) {
            if (name(i).equals(name)) {
                parts.add(new PmiMessage(new ArrayList<>()));
            }
            if (!parts.isEmpty()) {
                parts.getLast().fields.addAll(fields.subList(2 * i, 2 * i + 2));
            }
        }
        return parts;
    }

    /** For a trace. Keys are quoted, so that a stray blank shows; a long value is cut, as it may hold stale memory. */
    String describe() {
        StringBuilder text = new StringBuilder(command());
        for (int i = 1; i < size(); i++) {
            boolean quoted = name(i).equals("key") || name(i).equals("value") || value(i).length() > LONGEST_UNQUOTED;
            text.append(' ').append(name(i)).append('=').append(quoted ? Words.excerpt(value(i)) : value(i));
        }
        return text.toString();
    }

    private @Nullable String find(String name) {
        if (size() <= FEW_FIELDS) {
            for (int i = 0; i < size(); i++) {
                if (name(i).equals(name)) {
                    return value(i);
                }
            }
            return null;
        }
        if (index == null) { // A spawn may have thousands of arguments.
            index = new HashMap<>();
            for (int i = 0; i < size(); i++) {
                index.putIfAbsent(name(i), value(i));
            }
        }
        return index.get(name);
    }
}
