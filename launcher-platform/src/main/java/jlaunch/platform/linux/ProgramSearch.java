package jlaunch.platform.linux;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;

/**
 * Where a program is, found as a shell finds it.
 *
 * @param errno 0 if {@code path} can be run
 */
public record ProgramSearch(String path, int errno) {
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** The directories of {@code PATH}; an empty one is the current directory. */
    public static List<String> pathOf(Environment environment) {
        return pathOf(environment.get("PATH"));
    }

    /** The same from its value, if it is set. */
    public static List<String> pathOf(Optional<String> value) {
        return Splitter.on(':').splitToList(value.orElse(DEFAULT_PATH));
    }

    /** A name with a slash is taken as it is; any other is looked for in the directories. Paths start at {@code base}. */
    public static ProgramSearch find(String name, List<String> directories, String base) {
        if (name.contains("/") || name.isEmpty()) {
            return new ProgramSearch(name, name.isEmpty() ? Errno.ENOENT : Spawn.whyNotRunnable(resolve(base, name)));
        }
        ProgramSearch closest = new ProgramSearch(name, Errno.ENOENT);
        for (String directory : directories) {
            String path = (directory.isEmpty() ? "." : directory) + "/" + name;
            int errno = Spawn.whyNotRunnable(resolve(base, path));
            if (errno == 0) {
                return new ProgramSearch(path, 0);
            }
            // A directory that cannot be searched gives the same errno as a file that cannot be run.
            if (errno == Errno.EACCES && closest.errno == Errno.ENOENT && Spawn.exists(resolve(base, path))) {
                closest = new ProgramSearch(path, errno);
            }
        }
        return closest;
    }

    /** A path as seen from a directory. */
    public static String resolve(String directory, String path) {
        return path.startsWith("/") ? path : directory + "/" + path;
    }

    public String why() {
        return errno == Errno.ENOENT && !path.contains("/") ? "not found on the PATH" : Errno.text(errno);
    }
}
