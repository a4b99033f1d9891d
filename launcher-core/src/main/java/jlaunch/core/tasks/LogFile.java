package jlaunch.core.tasks;

import com.google.common.primitives.Bytes;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/** A task log on its disk. It is only ever appended to, by one run at a time. Every call may block. */
final class LogFile {
    private static final String REMEDY = "; --task-log names another";

    private final String path;
    private final int fd;
    private boolean mayBeTorn;

    /** Opens and locks the log, making it if need be. Nothing is written yet. */
    LogFile(String path) {
        this.path = path;
        fd = Fd.open(path, Fd.O_WRONLY | Fd.O_CREAT | Fd.O_APPEND);
        if (fd < 0) {
            throw LaunchException.input("cannot write the task log " + path + ": " + Errno.text(-fd) + REMEDY);
        }
        if (Fd.isFile(fd) && Fd.isLockedByAnother(fd)) {
            throw LaunchException.input("another jlaunch is using the task log " + path + REMEDY);
        }
        mayBeTorn = Fd.size(fd) > 0;
    }

    /** What a log says. One that is missing, or is a pipe or a device, says nothing. */
    static History read(String path) {
        History history = new History();
        int fd = Fd.open(path, Fd.O_RDONLY | Fd.O_NONBLOCK);
        if (fd == -Errno.ENOENT) {
            return history;
        } else if (fd < 0) {
            throw LaunchException.input("cannot read the task log " + path + ": " + Errno.text(-fd) + REMEDY);
        }
        try {
            if (Fd.size(fd) > 0) {
                LogFormat.read(path, LineReader.Source.of(fd, "the task log " + path), history);
            }
            return history;
        } catch (LaunchException e) {
            throw LaunchException.input(e.reason() + REMEDY);
        } finally {
            Fd.close(fd);
        }
    }

    /** A pipe or a device has no past to go on from. */
    void requireResumable() {
        if (!Fd.isFile(fd)) {
            throw LaunchException.input(
                    "--resume needs a log that it can read and add to, and " + path + " is no file");
        }
    }

    /** Adds whole lines, which start on a line of their own even after a torn record. */
    void append(byte[] lines) {
        byte[] bytes = mayBeTorn ? Bytes.concat(new byte[] {'\n'}, lines) : lines;
        int result = Fd.writeFully(fd, bytes, 0, bytes.length);
        mayBeTorn = result < 0;
        if (result < 0) {
            throw LaunchException.system("cannot write the task log " + path + ": " + Errno.text(-result));
        }
    }
}
