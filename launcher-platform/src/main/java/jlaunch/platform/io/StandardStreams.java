package jlaunch.platform.io;

/** The descriptors of a caller's stdin, stdout and stderr, which need not be this process's own. */
public record StandardStreams(int in, int out, int err) {
    public static final StandardStreams OWN = new StandardStreams(0, 1, 2);
}
