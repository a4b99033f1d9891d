package jlaunch.core.prolog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Tells whether root may trust a path. Grid Engine hands a prolog that runs as root the job owner's variables. */
final class RootOwned {
    private static final int WRITABLE_BY_OTHERS = 0022;
    private static final int STICKY = 01000;

    private RootOwned() {}

    /** Whether only root can change the file, each directory above it, and the same for where any link leads. */
    static boolean isTrusted(String name) {
        try {
            Path path = Path.of(name).toAbsolutePath();
            return holds(path) && holds(path.toRealPath());
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    private static boolean holds(Path path) throws IOException {
        for (Path part = path; part != null; part = part.getParent()) {
            int owner = (Integer) Files.getAttribute(part, "unix:uid", LinkOption.NOFOLLOW_LINKS);
            int mode = (Integer) Files.getAttribute(part, "unix:mode");
            // In a sticky directory such as /tmp, others can add entries but cannot replace root's.
            boolean guarded = (mode & WRITABLE_BY_OTHERS) == 0 || ((mode & STICKY) != 0 && !part.equals(path));
            if (owner != 0 || !guarded) {
                return false;
            }
        }
        return true;
    }
}
