package jlaunch.core.tasks;

import java.io.File;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/** The directories and the stdin that tasks need before they start. Every call may block. */
final class TaskFiles {
    static final int NO_INPUT = -1;

    private TaskFiles() {}

    static boolean areNeeded(Task task) {
        return task.command().input().isPresent()
                || !TaskRules.ownDirectories(task).isEmpty();
    }

    /** Makes a task's own directories and opens its stdin. Returns that descriptor, or {@link #NO_INPUT}. */
    static int prepare(Task task) {
        TaskRules.ownDirectories(task).forEach(path -> makeDirectory("-wdir", path));
        return TaskRules.input(task).map(TaskFiles::open).orElse(NO_INPUT);
    }

    static void makeDirectory(String option, String path) {
        File directory = new File(path);
        if (!directory.mkdirs() && !directory.isDirectory()) {
            throw LaunchException.input(option + ": cannot make the directory " + path);
        }
    }

    private static int open(String path) {
        int fd = new File(path).isDirectory() ? -Errno.EISDIR : Fd.open(path, Fd.O_RDONLY);
        if (fd < 0) {
            throw Errno.exception("cannot read " + path, -fd);
        }
        return fd;
    }
}
