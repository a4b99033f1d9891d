package jlaunch.platform.io;

import java.util.List;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Stdout;

/** The descriptors of a caller's stdin, stdout and stderr, which need not be this process's own. */
public record StandardStreams(int in, int out, int err) {
    public static final StandardStreams OWN = new StandardStreams(0, Stdout.FD, 2);

    public List<Integer> all() {
        return List.of(in, out, err);
    }

    /** Lets go of the caller's files. The descriptors stay taken, as a thread may still be about to use them. */
    public void disconnect() {
        all().forEach(Fd::disconnect);
    }

    public void close() {
        all().forEach(Fd::close);
    }
}
