package jlaunch.core.mpi;

import com.google.common.base.CharMatcher;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.Optional;
import jlaunch.platform.linux.Fd;

/** A regular file, read in pieces. What cannot be read reads as empty. */
final class OpenFile implements ElfFile.Blocks, AutoCloseable {
    private final RandomAccessFile file;

    private OpenFile(RandomAccessFile file) {
        this.file = file;
    }

    static Optional<OpenFile> open(String path) {
        InputsSeen.note(path);
        if (CharMatcher.ascii().matchesAllOf(path)) {
            return open(new File(path));
        }
        int fd = Fd.open(path, Fd.O_RDONLY | Fd.O_NONBLOCK); // Without a locale, java.io cannot spell such a name.
        if (fd < 0) {
            return Optional.empty();
        }
        Optional<OpenFile> opened = open(new File("/proc/self/fd/" + fd));
        Fd.close(fd);
        return opened;
    }

    private static Optional<OpenFile> open(File file) {
        try {
            return file.isFile() ? Optional.of(new OpenFile(new RandomAccessFile(file, "r"))) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public byte[] read(long offset, int length) {
        try {
            byte[] bytes = new byte[length];
            file.seek(offset);
            int count = file.read(bytes);
            return count == length ? bytes : Arrays.copyOf(bytes, Math.max(count, 0));
        } catch (IOException e) {
            return new byte[0];
        }
    }

    /** The file from its start, but no more than so many bytes. */
    byte[] readAll(int most) {
        try {
            return read(0, (int) Math.min(file.length(), most));
        } catch (IOException e) {
            return new byte[0];
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            // Nothing was written, so nothing is lost.
        }
    }
}
