package jlaunch.proxy.node;

import java.io.File;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;

/**
 * A proxy's private directories: one under {@code TMPDIR} and one in shared memory, each with a folder for every job
 * that needs one. Their names are known from the start, but they are only made on demand, which most jobs never make.
 */
public final class Scratch {
    private final String files;
    private final String memory;
    private final Set<String> made = new HashSet<>();

    Scratch(Environment environment, String token) {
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
    public void make(String folder) {
        for (String directory : List.of(folder.substring(0, folder.lastIndexOf('/')), folder)) {
            int result = made.contains(directory) ? 0 : Self.makePrivateDirectory(directory);
            if (result < 0) {
                throw LaunchException.system("cannot make " + directory + ": " + Errno.text(-result));
            }
            made.add(directory);
        }
    }

    void remove(int job) {
        remove(files(job));
        remove(memory(job));
    }

    void removeAll() {
        roots().forEach(this::remove);
    }

    private void remove(String directory) {
        if (made.remove(directory)) {
            delete(new File(directory));
        }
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
