package jlaunch.core.output;

import java.util.function.IntConsumer;
import jlaunch.api.ByteText;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Join;
import jlaunch.platform.io.Lane;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Fd;

/** The caller's stdout and stderr, which every job of this process shares, and jlaunch's own lines on them. */
public final class Console {
    private static final long OWN_LINES = 0;
    private static final byte[] NO_LABEL = {};

    /** How many reports may wait for a reader that has stopped. Each is a short line. */
    private static final int MOST_REPORTS_WAITING = 20_000;

    final Sink out;
    final Sink err;

    private final StandardStreams streams;
    private long sourcesGiven = 1;
    private int printError;
    private boolean statusShown;
    private int reportsWaiting;
    private long reportsDropped;

    public Console(EventLoop loop, StandardStreams streams) {
        this.streams = streams;
        out = new Sink(loop, streams.out(), new Lane(loop));
        err = Fd.sameFile(streams.out(), streams.err()) ? out : new Sink(loop, streams.err(), new Lane(loop));
    }

    public StandardStreams streams() {
        return streams;
    }

    /** Prints "jlaunch: " and a message on stderr. */
    public void say(String message) {
        clearStatus();
        own(err, "jlaunch: " + message + "\n", _ -> {});
    }

    /** As {@link #say}, for a trace that nothing slows down: if stderr falls far behind, lines are counted instead. */
    public void report(String message) {
        if (reportsWaiting >= MOST_REPORTS_WAITING) {
            reportsDropped++;
            return;
        }
        reportsWaiting++;
        clearStatus();
        byte[] line = ByteText.encode("jlaunch: " + message + "\n");
        err.write(new Sink.Chunk(OWN_LINES, NO_LABEL, null, line, _ -> {
            if (--reportsWaiting == 0) {
                sayDropped();
            }
        }));
    }

    private void sayDropped() {
        if (reportsDropped > 0) {
            say(reportsDropped + " lines of this trace were dropped, because stderr was not read");
            reportsDropped = 0;
        }
    }

    /** Prints text on stdout. */
    public void print(String text) {
        own(out, text, errno -> printError = errno);
    }

    /** The errno with which printing has failed, or 0. */
    public int printError() {
        return printError;
    }

    /** Prints text on stderr as it is. */
    public void printToStderr(String text) {
        clearStatus();
        own(err, text, _ -> {});
    }

    /** Whether a status line would be seen, and would not get in another job's way. */
    public boolean showsStatus() {
        return Fd.isTerminal(streams.err()) && !Fd.isBackgroundTerminal(streams.err());
    }

    /** Shows a line on the terminal that the next one replaces. Wrapping is off meanwhile, so it stays one line. */
    public void showStatus(String line) {
        statusShown = true;
        err.writeBetweenLines(ByteText.encode("\033[?7ljlaunch: " + line + "\033[K\033[?7h\r"));
    }

    public void clearStatus() {
        if (statusShown) {
            statusShown = false;
            err.writeBetweenLines(ByteText.encode("\033[K"));
        }
    }

    /** Runs an action when everything so far has been written. */
    public void flush(Runnable action) {
        sayDropped();
        Join both = new Join(2, action);
        out.flush(both);
        err.flush(both);
    }

    /** The first of so many numbers that tell sources apart. */
    long newSources(long count) {
        sourcesGiven += count;
        return sourcesGiven - count;
    }

    private static void own(Sink sink, String text, IntConsumer done) {
        sink.write(new Sink.Chunk(OWN_LINES, NO_LABEL, null, ByteText.encode(text), done));
    }
}
