package jlaunch.platform.linux;

import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.Words;

/** Reads {@code /proc}. What cannot be read, because its process is gone, reads as empty. */
public final class Proc {
    private static final int MOST_PROBES = 2000;
    private static final int P_PID = 1;
    private static final int EXITED_NOHANG_NOWAIT = 4 | 1 | 0x1000000;

    private Proc() {}

    public static byte[] read(String path) {
        int fd = Fd.open(path, Fd.O_RDONLY);
        if (fd < 0) {
            return new byte[0];
        }
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        byte[] chunk = new byte[4096];
        for (int count; (count = Fd.read(fd, chunk)) > 0; ) {
            content.write(chunk, 0, count);
        }
        Fd.close(fd);
        return content.toByteArray();
    }

    public static String text(String path) {
        return ByteText.decode(read(path));
    }

    /** The NUL-terminated strings of a {@code cmdline} or {@code environ} file. */
    public static List<String> strings(byte[] content) {
        List<String> strings = new ArrayList<>();
        for (int start = 0, end = 0; end < content.length; end++) {
            if (content[end] == 0) {
                strings.add(ByteText.decode(content, start, end - start));
                start = end + 1;
            }
        }
        return strings;
    }

    /** What the kernel says of a process. The start time is in clock ticks since boot. */
    public record Stat(int parent, int group, int session, long started) {}

    public static Optional<Stat> stat(int pid) {
        List<String> fields = statFields(pid);
        return fields.size() < 20
                ? Optional.empty()
                : Optional.of(new Stat(
                        Integer.parseInt(fields.get(1)),
                        Integer.parseInt(fields.get(2)),
                        Integer.parseInt(fields.get(3)),
                        Long.parseLong(fields.get(19))));
    }

    /** The fields of a process's {@code stat} that follow its name, its state first. */
    public static List<String> statFields(int pid) {
        String stat = text("/proc/" + pid + "/stat");
        String fields = stat.substring(stat.lastIndexOf(')') + 1).strip();
        return fields.isEmpty() ? List.of() : Arrays.asList(fields.split(" ", -1));
    }

    /** A process's threads, the main one first. */
    public static List<Integer> threads(int pid) {
        return numbersIn("/proc/" + pid + "/task");
    }

    /** A process's children, oldest first. Needs a kernel with CONFIG_PROC_CHILDREN, as the distributions' are. */
    public static List<Integer> children(int pid) {
        List<Integer> children = new ArrayList<>();
        for (int thread : threads(pid)) {
            Words.of(text("/proc/" + pid + "/task/" + thread + "/children"))
                    .forEach(child -> children.add(Integer.valueOf(child)));
        }
        return children;
    }

    /** Whether a process is this one's child, without opening a file. */
    public static boolean isChild(int pid) {
        return Libc.waitid.call(P_PID, pid, NativeBuffer.scratch(128).address(), EXITED_NOHANG_NOWAIT) == 0;
    }

    public static List<Integer> all() {
        return numbersIn("/proc");
    }

    static List<Integer> numbersIn(String directory) {
        List<Integer> pids = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(new File(directory).list(), new String[0])) {
            Integer pid = Ints.tryParse(name);
            if (pid != null) {
                pids.add(pid);
            }
        }
        return pids;
    }

    /**
     * At least the processes that started after a given one, which itself started a moment ago. Pids rise until they
     * wrap, so on a quiet machine this looks at a few and not at all.
     */
    public static List<Integer> startedAfter(int recentPid) {
        String load = text("/proc/loadavg").strip();
        Integer newest = Ints.tryParse(load.substring(load.lastIndexOf(' ') + 1));
        if (newest == null || newest < recentPid || newest - recentPid > MOST_PROBES) {
            return all();
        }
        List<Integer> pids = new ArrayList<>();
        for (int pid = recentPid + 1; pid <= newest; pid++) {
            if (Libc.kill.call(pid, 0) == 0) {
                pids.add(pid);
            }
        }
        return pids;
    }
}
