package jlaunch.proxy.node;

import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;

/**
 * A proxy's private directories: one under {@code TMPDIR} and one in shared memory, each with a folder for every job
 * that needs one. Their names are known from the start, but they are only made on demand, which most jobs never make.
 * Any thread may use this, and all but the names and the removals block.
 */
public final class Scratch {
    /** A file server that takes longer is not waited for. */
    private static final int PATIENCE_MILLIS = 10_000;

    private final EventLoop loop;
    private final String files;
    private final String memory;
    private final Set<String> made = ConcurrentHashMap.newKeySet();
    private final Set<String> helpersMake = ConcurrentHashMap.newKeySet();

    Scratch(EventLoop loop, Environment environment, String token) {
        this.loop = loop;
        String temporary = environment
                .get("TMPDIR")
                .filter(path -> path.startsWith("/") && new File(path).canWrite())
                .orElse("/tmp");
        files = temporary + "/jlaunch." + token;
        memory = new File("/dev/shm").canWrite() ? "/dev/shm/jlaunch." + token : files;
    }

    List<String> roots() {
        return List.of(files, memory);
    }

    public String files(int job) {
        return files + "/" + job;
    }

    public String memory(int job) {
        return memory + "/" + job;
    }

    /** Makes one of the job's folders, if it is not there yet. */
    public synchronized void make(String folder) {
        for (String directory : List.of(folder.substring(0, folder.lastIndexOf('/')), folder)) {
            int result = made.contains(directory) ? 0 : Self.makePrivateDirectory(directory);
            if (result < 0 && !(helpersMake.contains(directory) && new File(directory).isDirectory())) {
                throw LaunchException.system("cannot make " + directory + ": " + Errno.text(-result));
            }
            made.add(directory);
        }
    }

    /** A helper makes the job's folders, and they are removed like the others. Does not block. */
    void leaveToHelper(int job) {
        helpersMake.add(files(job));
        helpersMake.add(memory(job));
    }

    /** Removes a job's folders off the loop, then runs the action. */
    void remove(int job, Runnable then) {
        remove(made.isEmpty() && helpersMake.isEmpty() ? List.of() : List.of(files(job), memory(job)), then);
    }

    void removeAll(Runnable then) {
        remove(roots(), then);
    }

    private void remove(List<String> directories, Runnable then) {
        List<File> doomed = new ArrayList<>();
        for (String directory : directories) {
            boolean helpers = helpersMake.remove(directory);
            if (made.remove(directory) || helpers) {
                doomed.add(new File(directory));
            }
        }
        if (doomed.isEmpty()) {
            then.run();
            return;
        }
        Deadline patience = new Deadline(loop);
        patience.set(PATIENCE_MILLIS, then);
        loop.offload(() -> deleteAll(doomed), _ -> patience.expire(), _ -> patience.expire());
    }

    private static List<File> deleteAll(List<File> files) {
        files.forEach(Scratch::delete);
        return files;
    }

    private static void delete(File file) {
        if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
            File[] content = file.listFiles();
            for (File inner : content == null ? new File[0] : content) {
                delete(inner);
            }
            file.delete();
        }
    }
}
