package jlaunch.core.mpi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jlaunch.api.Environment;
import jlaunch.control.protocol.NodePath;
import jlaunch.core.mpi.Installation.Parameter;

/**
 * What the ranks' library is told already, and what jlaunch adds. In order of rank: the user's variables, the user's
 * parameter files, the site file, the installation's parameter files, and only then jlaunch's own.
 */
public final class Variables {
    private final Environment user;
    private final Map<String, Parameter> files;
    private final Map<String, Setting> earlier = new LinkedHashMap<>();
    private final Map<String, Setting> added = new LinkedHashMap<>();

    /** The {@code site} settings are those of the site file, and any that jlaunch has already made. */
    public Variables(Environment user, MpiLibrary mpi, Map<String, Setting> site) {
        this.user = user;
        files = mpi.installation().parameters();
        for (Setting setting : site.values()) {
            Parameter parameter = files.get(setting.name());
            if (!user.has(setting.name()) && (parameter == null || !parameter.personal())) {
                earlier.put(setting.name(), setting);
            }
        }
    }

    public boolean isGiven(String name) {
        return user.has(name) || earlier.containsKey(name) || files.containsKey(name);
    }

    /** Whether a variable's name starts so. */
    boolean hasAnyOf(String prefix) {
        return user.hasAnyOf(prefix) || earlier.keySet().stream().anyMatch(name -> name.startsWith(prefix));
    }

    /** The value that holds unless jlaunch sets one; empty if there is none. */
    public String given(String name) {
        Setting setting = earlier.get(name);
        if (setting != null) {
            return setting.value();
        }
        Parameter parameter = files.get(name);
        return user.get(name).orElse(parameter == null ? "" : parameter.value());
    }

    /** The line of a parameter file that holds, if no variable overrides it. */
    Optional<Parameter> fromFile(String name) {
        return user.has(name) || earlier.containsKey(name) ? Optional.empty() : Optional.ofNullable(files.get(name));
    }

    /** A given value for messages, with its file if it has one. */
    public String quote(String name) {
        Optional<Parameter> parameter = fromFile(name);
        return name + "=" + given(name)
                + (parameter.isPresent() ? " (from " + parameter.get().file() + ")" : "");
    }

    /** Sets a variable, unless it is given, or one of the {@code rivals} that it would contradict. The first stays. */
    public void set(String name, String value, String reason, String... rivals) {
        for (String rival : rivals) {
            if (isGiven(rival)) {
                return;
            }
        }
        if (!isGiven(name)) {
            added.putIfAbsent(name, new Setting(name, value, reason));
        }
    }

    /** Likewise, to a path that each node gives. */
    public void set(String name, NodePath path, String reason) {
        if (!isGiven(name)) {
            added.putIfAbsent(name, new Setting(name, path, reason));
        }
    }

    /** Likewise, to some form of the job's key. */
    void setKey(String name, String jobKey, UnaryOperator<String> form, String reason) {
        if (!isGiven(name)) {
            added.putIfAbsent(name, new Setting(name, form.apply(jobKey), reason, Optional.empty(), Optional.of(form)));
        }
    }

    /** Sets a variable over a parameter file, for a caller that has taken the file's value into account. */
    void amend(String name, String value, String reason) {
        if (!user.has(name) && !earlier.containsKey(name) && !value.equals(given(name))) {
            added.putIfAbsent(name, new Setting(name, value, reason));
        }
    }

    /** What jlaunch has set here. */
    public Map<String, Setting> added() {
        return added;
    }

    /** The same, after the site's settings that hold. */
    public Map<String, Setting> all() {
        Map<String, Setting> all = new LinkedHashMap<>(earlier);
        all.putAll(added);
        return all;
    }
}
