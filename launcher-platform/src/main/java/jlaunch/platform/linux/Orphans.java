package jlaunch.platform.linux;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import jlaunch.api.ByteText;
import jlaunch.api.Words;

/**
 * Tells with one system call, which cannot block, that this process has adopted nobody. The kernel hands every orphan to
 * the first thread, which in a JVM only waits, and lists each thread's children.
 */
public final class Orphans {
    /** Earlier kernels give an orphan to the thread that started its ancestor. */
    private static final int FIRST_KERNEL = 4;

    private final byte[] buffer = new byte[512];
    private final int fd;
    private final List<Integer> inherited;

    /** Call it before the first orphan. It opens a file. */
    public Orphans() {
        String release = System.getProperty("os.version", "");
        Integer kernel = Ints.tryParse(release.substring(0, Math.max(0, release.indexOf('.'))));
        fd = kernel != null && kernel >= FIRST_KERNEL
                ? Fd.open("/proc/self/task/" + Self.pid() + "/children", Fd.O_RDONLY)
                : -1;
        inherited = new ArrayList<>(list().orElse(List.of()));
    }

    /** False if there may be one, besides the children that pass the test and those that came with the process. */
    public boolean areNoneBut(IntPredicate known) {
        Optional<List<Integer>> children = list();
        // The kernel may skip the entry after one that ends while it is listed.
        if (children.isEmpty() || (!children.get().isEmpty() && !children.equals(list()))) {
            return false;
        }
        inherited.retainAll(children.get());
        for (int pid : children.get()) {
            if (!inherited.contains(pid) && !known.test(pid)) {
                return false;
            }
        }
        return true;
    }

    private Optional<List<Integer>> list() {
        int count = fd < 0 ? -1 : Fd.readAt(fd, 0, buffer);
        if (count <= 0 || count == buffer.length) {
            return count == 0 ? Optional.of(List.of()) : Optional.empty();
        }
        List<Integer> pids = new ArrayList<>();
        for (String pid : Words.of(ByteText.decode(buffer, 0, count))) {
            pids.add(Integer.valueOf(pid));
        }
        return Optional.of(pids);
    }
}
