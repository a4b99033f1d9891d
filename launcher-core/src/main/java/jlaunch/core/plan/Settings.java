package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;

/** What the {@link SettingSource}s have decided for a world. Nodes count as in the world's map. */
public final class Settings {
    private final Environment user;
    private final Map<String, Setting> everywhere = new LinkedHashMap<>();
    private final Map<Integer, Map<String, Setting>> byNode = new HashMap<>();
    private final Map<Integer, Map<String, String>> files = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Settings(Environment user) {
        this.user = user;
    }

    /** Sets a variable on every node, unless the user or an earlier source has. */
    public void set(String name, String value, String reason) {
        if (!user.has(name)) {
            everywhere.putIfAbsent(name, new Setting(name, value, reason));
        }
    }

    public void set(int node, String name, String value, String reason) {
        if (!user.has(name) && !everywhere.containsKey(name)) {
            byNode.computeIfAbsent(node, _ -> new LinkedHashMap<>())
                    .putIfAbsent(name, new Setting(name, value, reason));
        }
    }

    /** Has a file written into the node's {@link jlaunch.control.protocol.NodeSetup#PRIVATE_DIRECTORY}. */
    public void supply(int node, String name, String content) {
        files.computeIfAbsent(node, _ -> new LinkedHashMap<>()).put(name, content);
    }

    /** A line to print before the job starts. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** A line for {@code --explain}. */
    public void note(String note) {
        notes.add(note);
    }

    /** Whether the user or a source has set a variable, on any node. */
    public boolean isSet(String name) {
        return user.has(name)
                || everywhere.containsKey(name)
                || byNode.values().stream().anyMatch(settings -> settings.containsKey(name));
    }

    public List<Setting> on(int node) {
        Map<String, Setting> all = new LinkedHashMap<>(everywhere);
        all.putAll(byNode.getOrDefault(node, Map.of()));
        return List.copyOf(all.values());
    }

    Map<String, String> filesOn(int node) {
        return files.getOrDefault(node, Map.of());
    }

    public List<String> warnings() {
        return warnings;
    }

    public List<String> notes() {
        return notes;
    }
}
