package jlaunch.core.mpi;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import jlaunch.platform.linux.FileStamp;
import org.jspecify.annotations.Nullable;

/**
 * The files that a detection has looked at, found or not, so that its result can be used until one of them changes.
 * Whatever in this package looks at a file must {@link #note} it first.
 */
public final class FilesSeen {
    private static final ThreadLocal<@Nullable FilesSeen> WATCHING = new ThreadLocal<>();

    private final Map<String, FileStamp> stamps = new HashMap<>();

    /** Does work on this thread, and takes note of its files. */
    public <T> T during(Supplier<T> work) {
        WATCHING.set(this);
        try {
            return work.get();
        } finally {
            WATCHING.remove();
        }
    }

    static void note(String path) {
        FilesSeen seen = WATCHING.get();
        if (seen != null) {
            seen.stamps.computeIfAbsent(path, FileStamp::new);
        }
    }

    /** Whether any change since this time of the wall clock will show. */
    public boolean areReliable(long wallMillis) {
        return stamps.values().stream().allMatch(stamp -> stamp.isReliable(wallMillis));
    }

    public boolean areUnchanged() {
        return stamps.values().stream().allMatch(FileStamp::stillHolds);
    }
}
