package jlaunch.core.output;

import com.google.common.primitives.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import jlaunch.api.ByteText;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/** Takes one job's output to the console or to files, and remembers the last of its stderr. */
public final class JobOutput {
    private static final int TAIL_BYTES = 16 << 10;

    /** A world's streams. Without files for a stream, its array is empty. */
    private record Streams(WorldSpec world, long firstSource, String[] outFiles, String[] errFiles) {}

    private final EventLoop loop;
    private final Console console;
    private final OutputRequest request;
    private final ObjIntConsumer<String> onFailure;
    private final List<Streams> worlds = new ArrayList<>();
    private final Map<String, Sink> files = new LinkedHashMap<>();
    private final Deque<byte[]> tail = new ArrayDeque<>();
    private int tailBytes;
    private boolean usedConsole;

    /** {@code onFailure} gets the name of what could not be written, and errno. */
    public JobOutput(EventLoop loop, Console console, OutputRequest request, ObjIntConsumer<String> onFailure) {
        this.loop = loop;
        this.console = console;
        this.request = request;
        this.onFailure = onFailure;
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

    /** Opens a world's files, so that a bad name shows before anything starts. Worlds come in order. */
    public void add(WorldSpec world) {
        worlds.add(new Streams(
                world,
                console.newSources(2L * world.map().size()),
                open(request.outFiles(), world, false),
                open(request.errFiles(), world, true)));
    }

    private String[] open(Optional<RankPattern> pattern, WorldSpec world, boolean stderr) {
        String[] names = new String[pattern.isEmpty() ? 0 : world.map().size()];
        for (int rank = 0; rank < names.length; rank++) {
            names[rank] = pattern.orElseThrow().expand(world, rank, stderr);
            files.computeIfAbsent(names[rank], name -> {
                String path = ProgramSearch.resolve(world.caller().directory(), name);
                if (request.existing() == OutputRequest.Existing.SET_ASIDE) {
                    EarlierOutput.setAside(path);
                }
                int truncate = request.existing() == OutputRequest.Existing.REPLACE ? Fd.O_TRUNC : 0;
                // Appending, in case two names lead to one file.
                int fd = Fd.open(path, Fd.O_WRONLY | Fd.O_CREAT | Fd.O_APPEND | truncate);
                if (fd < 0) {
                    throw Errno.exception("cannot write " + name, -fd);
                }
                return new Sink(loop, fd, console.fileThread);
            });
        }
        return names;
    }

    /** The bulk, if any, comes before the data. */
    public void write(@Nullable Spool bulk, Event.Output output, @Nullable Runnable receipt) {
        Streams streams = worlds.get(output.world());
        int rank = output.rank();
        String[] names = output.stderr() ? streams.errFiles : streams.outFiles;
        String name = names.length > 0 ? names[rank] : output.stderr() ? "stderr" : "stdout";
        Sink sink = names.length > 0 ? files.get(name) : null;
        if (sink == null) {
            console.clearStatus();
            usedConsole = true;
            sink = output.stderr() ? console.err : console.out;
        }
        byte[] label = request.label()
                .map(pattern -> ByteText.encode(pattern.expand(streams.world, rank, output.stderr())))
                .orElse(null);
        long source = streams.firstSource + 2L * rank + (output.stderr() ? 1 : 0);
        sink.write(new Sink.Chunk(source, label, bulk, output.data(), receipt, errno -> onFailure.accept(name, errno)));
        if (output.stderr() || streams.world.streams().merged()) {
            remember(output.data());
        }
    }

    /** Whether some of the output is waiting for a reader. */
    public boolean isBackedUp() {
        return sinks().stream().anyMatch(Sink::isBackedUp);
    }

    /** Runs the action when all is written and the files are closed. */
    public void finish(Runnable action) {
        List<Sink> sinks = sinks();
        Join all = new Join(sinks.size() + 1, () -> {
            files.forEach((name, sink) -> {
                int errno = sink.close();
                if (errno != 0) {
                    onFailure.accept(name, errno);
                }
            });
            action.run();
        });
        // A lost node's ranks cannot say that their unfinished lines are over.
        worlds.forEach(streams -> sinks.forEach(sink -> sink.release(
                streams.firstSource,
                streams.firstSource + 2L * streams.world.map().size())));
        sinks.forEach(sink -> sink.flush(all));
        all.run();
    }

    public String stderrTail() {
        return ByteText.decode(Bytes.concat(tail.toArray(new byte[0][])));
    }

    private List<Sink> sinks() {
        List<Sink> sinks = new ArrayList<>(files.values());
        if (usedConsole) {
            sinks.addAll(List.of(console.out, console.err));
        }
        return sinks;
    }

    private void remember(byte[] data) {
        tail.add(data.length <= TAIL_BYTES ? data : Arrays.copyOfRange(data, data.length - TAIL_BYTES, data.length));
        tailBytes += tail.getLast().length;
        while (tailBytes - tail.getFirst().length >= TAIL_BYTES) {
            tailBytes -= tail.removeFirst().length;
        }
    }
}
