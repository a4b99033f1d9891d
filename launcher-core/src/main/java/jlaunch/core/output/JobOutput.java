package jlaunch.core.output;

import com.google.common.primitives.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/** Takes one job's output to the console or to files, and remembers the last of its stderr. */
public final class JobOutput {
    private static final int TAIL_BYTES = 16 << 10;

    /** A world's streams. Without files for a stream, its list is empty. */
    private record Streams(WorldSpec world, long firstSource, List<String> outFiles, List<String> errFiles) {}

    private final Console console;
    private final OutputRequest request;
    private final ObjIntConsumer<String> onFailure;
    private final List<Streams> worlds = new ArrayList<>();
    private final OutputFiles files;
    private final Unwritten unwritten;
    private final Deque<byte[]> tail = new ArrayDeque<>();
    private int tailBytes;
    private boolean finishing;

    /** {@code onFailure} gets the name of what could not be written, and errno. */
    public JobOutput(EventLoop loop, Console console, OutputRequest request, ObjIntConsumer<String> onFailure) {
        this.console = console;
        this.request = request;
        this.onFailure = onFailure;
        files = new OutputFiles(loop, request);
        unwritten = new Unwritten(loop);
    }

    /** Whether a rank's stderr ends up exactly where its stdout does. */
    public boolean isMerged() {
        boolean samePlace = request.outFiles().isEmpty()
                ? request.errFiles().isEmpty() && console.out == console.err
                : request.outFiles()
                                .map(RankPattern::text)
                                .equals(request.errFiles().map(RankPattern::text))
                        && !request.outFiles().get().tellsStreamsApart();
        return request.merge()
                || (samePlace
                        && request.label()
                                .filter(RankPattern::tellsStreamsApart)
                                .isEmpty());
    }

    /**
     * Opens a world's files, so that a bad name shows before anything starts. Worlds come in order, each when the one before
     * it is ready. Without files that is at once.
     */
    public void add(WorldSpec world, Runnable ready, Consumer<LaunchException> failed) {
        Streams streams = new Streams(
                world,
                console.newSources(2L * world.map().size()),
                names(request.outFiles(), world, false),
                names(request.errFiles(), world, true));
        worlds.add(streams);
        List<String> names = new ArrayList<>(streams.outFiles);
        names.addAll(streams.errFiles);
        files.open(names, world.caller().directory(), ready, failed);
    }

    private static List<String> names(Optional<RankPattern> pattern, WorldSpec world, boolean stderr) {
        List<String> names = new ArrayList<>();
        for (int rank = 0; pattern.isPresent() && rank < world.map().size(); rank++) {
            names.add(pattern.get().expand(world, rank, stderr));
        }
        return names;
    }

    /** The file that is being opened, such as a FIFO that has no reader yet. */
    public Optional<String> awaitedFile() {
        return files.awaited();
    }

    /** The bulk, if any, comes before the data. */
    public void write(@Nullable Spool bulk, Event.Output output, @Nullable Runnable receipt) {
        Streams streams = worlds.get(output.world());
        int rank = output.rank();
        List<String> names = output.stderr() ? streams.errFiles : streams.outFiles;
        if (names.isEmpty()) {
            show(streams, bulk, output, receipt);
        } else if (request.copies()) {
            Event.Output whole = bulk == null ? output : output.withData(bulk.before(output.data()));
            Runnable both = receipt == null ? null : new Join(2, receipt);
            write(files.sink(names.get(rank)), names.get(rank), streams, null, whole, both);
            show(streams, null, whole, both);
        } else {
            write(files.sink(names.get(rank)), names.get(rank), streams, bulk, output, receipt);
        }
        if (output.stderr() || streams.world.streams().merged()) {
            remember(output.data());
        }
    }

    private void show(Streams streams, @Nullable Spool bulk, Event.Output output, @Nullable Runnable receipt) {
        console.clearStatus();
        write(
                output.stderr() ? console.err : console.out,
                output.stderr() ? "stderr" : "stdout",
                streams,
                bulk,
                output,
                receipt);
    }

    private void write(
            Sink sink,
            String name,
            Streams streams,
            @Nullable Spool bulk,
            Event.Output output,
            @Nullable Runnable receipt) {
        byte[] label = request.label()
                .map(pattern -> ByteText.encode(pattern.expand(streams.world, output.rank(), output.stderr())))
                .orElse(null);
        long source = streams.firstSource + 2L * output.rank() + (output.stderr() ? 1 : 0);
        unwritten.added(receipt != null);
        sink.write(new Sink.Chunk(source, label, bulk, output.data(), errno -> {
            if (errno != 0) {
                onFailure.accept(name, errno);
            }
            if (receipt != null) {
                receipt.run();
            }
            unwritten.written(receipt != null);
        }));
    }

    /** Whether some of this job's output is waiting for a reader or a disk. */
    public boolean isBackedUp() {
        return finishing || !unwritten.isEmpty();
    }

    public boolean hasMovedWithin(long millis) {
        return unwritten.hasMovedWithin(millis);
    }

    /** For how long, in all, ranks may have been kept from writing more. */
    public long heldMillis() {
        return unwritten.heldMillis();
    }

    /** Runs the action when all of this job's output is written and its files are closed. No more may come. */
    public void finish(Runnable action) {
        finishing = true;
        List<Sink> sinks = sinks();
        // A lost node's ranks cannot say that their unfinished lines are over.
        worlds.forEach(streams -> sinks.forEach(sink -> sink.release(
                streams.firstSource,
                streams.firstSource + 2L * streams.world.map().size())));
        unwritten.whenEmpty(() -> files.close(onFailure, action));
    }

    /** Lets output go that only waits for others to end their lines. Returns whether there was any. */
    public boolean stopWaitingForLines() {
        boolean any = false;
        for (Sink sink : unwritten.isEmpty() ? List.<Sink>of() : sinks()) {
            any |= sink.stopWaitingForLines();
        }
        return any;
    }

    private List<Sink> sinks() {
        List<Sink> sinks = new ArrayList<>(files.sinks());
        sinks.add(console.out);
        sinks.add(console.err);
        return sinks;
    }

    public String stderrTail() {
        return ByteText.decode(Bytes.concat(tail.toArray(new byte[0][])));
    }

    private void remember(byte[] data) {
        tail.add(data.length <= TAIL_BYTES ? data : Arrays.copyOfRange(data, data.length - TAIL_BYTES, data.length));
        tailBytes += tail.getLast().length;
        while (tailBytes - tail.getFirst().length >= TAIL_BYTES) {
            tailBytes -= tail.removeFirst().length;
        }
    }
}
