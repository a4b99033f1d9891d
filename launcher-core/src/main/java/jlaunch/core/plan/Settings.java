package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Setting;
import jlaunch.core.mpi.Steering;
import jlaunch.core.mpi.Variables;

/** What the {@link SettingSource}s have decided for a world. Nodes count as in the world's map. */
public final class Settings {
    private final Environment user;
    private final MpiLibrary mpi;
    private final Map<String, Setting> everywhere = new LinkedHashMap<>();
    private final Map<Integer, Map<String, Setting>> byNode = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final BitSet sharingSession = new BitSet();
    private Steering steering;

    Settings(Environment user, MpiLibrary mpi) {
        this.user = user;
        this.mpi = mpi;
        steering = Steering.none(mpi, "");
    }

    /** Sets a variable on every node, unless the user, the library's parameter files or an earlier source has. */
    public void set(String name, String value, String reason) {
        if (!mpi.installation().parameters().containsKey(name) && !user.has(name)) {
            everywhere.putIfAbsent(name, new Setting(name, value, reason));
        }
    }

    public void set(int node, String name, String value, String reason) {
        if (!mpi.installation().parameters().containsKey(name)) {
            add(node, new Setting(name, value, reason));
        }
    }

    /** Takes a setting that has been weighed against the parameter files already. */
    void add(int node, Setting setting) {
        if (!user.has(setting.name()) && !everywhere.containsKey(setting.name())) {
            byNode.computeIfAbsent(node, _ -> new LinkedHashMap<>()).putIfAbsent(setting.name(), setting);
        }
    }

    /** Lets a family set variables for every node. What is set on any node counts as given. */
    public void edit(Consumer<Variables> editor) {
        Map<String, Setting> earlier = new HashMap<>(everywhere);
        for (Map<String, Setting> ofNode : byNode.values()) {
            earlier.putAll(ofNode);
        }
        everywhere.putAll(edited(earlier, editor));
    }

    /** Likewise for one node. */
    public void edit(int node, Consumer<Variables> editor) {
        for (Setting setting : edited(byName(node), editor).values()) {
            add(node, setting);
        }
    }

    private Map<String, Setting> edited(Map<String, Setting> earlier, Consumer<Variables> editor) {
        Variables variables = new Variables(user, mpi, earlier);
        editor.accept(variables);
        return variables.added();
    }

    /** The fabric that the world runs on, once {@link FabricSettings} has had its turn. */
    public Fabric fabric() {
        return steering.fabric();
    }

    Steering steering() {
        return steering;
    }

    void runOn(Steering chosen) {
        steering = chosen;
    }

    /** Has a node's ranks share a session, in which one that yields makes way for the others. */
    void shareSession(int node) {
        sharingSession.set(node);
    }

    boolean sharesSession(int node) {
        return sharingSession.get(node);
    }

    /** A line to print before the job starts. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** A line for {@code --explain}. */
    public void note(String note) {
        notes.add(note);
    }

    public List<Setting> on(int node) {
        return List.copyOf(byName(node).values());
    }

    private Map<String, Setting> byName(int node) {
        Map<String, Setting> all = new LinkedHashMap<>(everywhere);
        all.putAll(byNode.getOrDefault(node, Map.of()));
        return all;
    }

    public List<String> warnings() {
        return warnings;
    }

    public List<String> notes() {
        return notes;
    }
}
