package jlaunch.core.mpi;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.platform.linux.FileStamp;
import org.jspecify.annotations.Nullable;

/**
 * The files that a detection has looked at, found or not, and the variables that it has asked for, so that its result can be
 * used until one of them changes. Whatever in this package looks at a file must {@link #note} it first.
 */
public final class InputsSeen {
    private static final ThreadLocal<@Nullable InputsSeen> WATCHING = new ThreadLocal<>();

    private final Map<String, FileStamp> stamps = new HashMap<>();
    private final Set<String> variables = new HashSet<>();

    /** Does work on this thread, and takes note of its inputs. */
    public <T> T during(Supplier<T> work) {
        WATCHING.set(this);
        try {
            return work.get();
        } finally {
            WATCHING.remove();
        }
    }

    static void note(String path) {
        InputsSeen seen = WATCHING.get();
        if (seen != null) {
            seen.stamps.computeIfAbsent(path, FileStamp::new);
        }
    }

    static void noteVariable(String name) {
        InputsSeen seen = WATCHING.get();
        if (seen != null) {
            seen.variables.add(name);
        }
    }

    /** Whether the work would have read the same from either. */
    public boolean readsAlike(Environment one, Environment other) {
        for (String name : variables) {
            if (one.has(name) != other.has(name) || !one.get(name).equals(other.get(name))) {
                return false;
            }
        }
        return true;
    }

    /** Whether any change since this time of the wall clock will show. */
    public boolean areReliable(long wallMillis) {
        return stamps.values().stream().allMatch(stamp -> stamp.isReliable(wallMillis));
    }

    public boolean areUnchanged() {
        return stamps.values().stream().allMatch(FileStamp::stillHolds);
    }
}
