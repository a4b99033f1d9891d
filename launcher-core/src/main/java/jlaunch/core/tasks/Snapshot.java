package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/**
 * A file or stream as it was when it was read, to be gone through several times whatever happens to it meanwhile. Past
 * its first megabyte it lies in a file in memory, which takes neither heap nor address space.
 */
final class Snapshot {
    private static final int MOST_ON_HEAP = 1 << 20;

    private final String name;
    private final List<byte[]> start = new ArrayList<>();
    private int rest = -1;
    private boolean spilled;

    private Snapshot(String name) {
        this.name = name;
    }

    /** Reads a path, or stdin for "-", of at most so many MiB. {@code what} says in an error what kind of file it is. */
    static Snapshot read(String what, String path, long mostMebibytes) {
        Snapshot snapshot = new Snapshot("the " + what + " " + path);
        int fd = path.equals("-") ? Fd.duplicate(0, 3) : Fd.open(path, Fd.O_RDONLY);
        if (fd < 0) {
            throw LaunchException.input("cannot read " + snapshot.name + ": " + Errno.text(-fd));
        }
        try {
            LineReader.Source source = LineReader.Source.of(fd, snapshot.name);
            long size = 0;
            for (byte[] piece = source.read(); piece.length > 0; piece = source.read()) {
                size += piece.length;
                if (size > mostMebibytes << 20) {
                    throw LaunchException.input(
                            snapshot.name + " is larger than the limit of " + mostMebibytes + " MiB");
                }
                snapshot.add(piece, size);
            }
            return snapshot;
        } finally {
            Fd.close(fd);
        }
    }

    /** The bytes from their start. It takes the place of any source that was opened before. */
    LineReader.Source open() {
        Iterator<byte[]> pieces = start.iterator();
        if (rest >= 0) { // Opened anew, it is read from its start.
            int again = Fd.open("/proc/self/fd/" + rest, Fd.O_RDONLY);
            Fd.close(rest);
            rest = again;
        }
        LineReader.Source after = spilled ? LineReader.Source.of(rest, name) : () -> new byte[0];
        return () -> pieces.hasNext() ? pieces.next() : after.read();
    }

    private void add(byte[] piece, long size) {
        if (size <= MOST_ON_HEAP) {
            start.add(piece);
            return;
        }
        spilled = true;
        rest = rest < 0 ? Fd.memoryFile("jlaunch-snapshot") : rest;
        int result = rest < 0 ? rest : Fd.writeFully(rest, piece, 0, piece.length);
        if (result < 0) {
            throw LaunchException.system("cannot hold " + name + " in memory: " + Errno.text(-result));
        }
    }
}
