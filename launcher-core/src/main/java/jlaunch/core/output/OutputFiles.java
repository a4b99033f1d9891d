package jlaunch.core.output;

import java.io.File;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Join;
import jlaunch.platform.io.Lane;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.ProgramSearch;

/** The files that a job writes its output to. Opening and closing may block, on a FIFO for ever, and so run off the loop. */
final class OutputFiles {
    private record Opened(int fd, boolean regular) {}

    private final EventLoop loop;
    private final OutputRequest request;
    private final Map<String, Sink> sinks = new LinkedHashMap<>();
    private final SequencedSet<String> opening = new LinkedHashSet<>();

    /** For opening, which may be stuck while earlier files are written. */
    private final Lane opener;

    /** For all regular files. A pipe or device has a lane of its own, as its reader may be waiting for another file. */
    private final Lane disk;

    private volatile boolean opensNoMore;
    private boolean closing;

    OutputFiles(EventLoop loop, OutputRequest request) {
        this.loop = loop;
        this.request = request;
        opener = new Lane(loop);
        disk = new Lane(loop);
    }

    /** Opens those that are not open yet, in order, up to the first that fails. With none, {@code ready} runs at once. */
    void open(List<String> names, String directory, Runnable ready, Consumer<LaunchException> failed) {
        for (String name : names) {
            if (!sinks.containsKey(name) && opening.add(name)) {
                opener.offload(
                        () -> open(name, directory), opened -> opened.ifPresent(it -> add(name, it, ready)), failed);
            }
        }
        if (opening.isEmpty()) {
            ready.run();
        }
    }

    /** The file whose opening is being waited for. */
    Optional<String> awaited() {
        return opening.stream().findFirst();
    }

    Sink sink(String name) {
        return Objects.requireNonNull(sinks.get(name));
    }

    Collection<Sink> sinks() {
        return sinks.values();
    }

    /** Closes them, once all is written. {@code failed} gets a name and errno: a full network disk may only tell now. */
    void close(ObjIntConsumer<String> failed, Runnable closed) {
        opensNoMore = true;
        closing = true;
        Join all = new Join(sinks.size() + 1, closed);
        sinks.forEach((name, sink) -> sink.close(errno -> {
            if (errno != 0) {
                failed.accept(name, errno);
            }
            all.run();
        }));
        sinks.clear();
        all.run();
    }

    private Optional<Opened> open(String name, String directory) {
        if (opensNoMore) {
            return Optional.empty();
        }
        String path = ProgramSearch.resolve(directory, name);
        if (request.makesFolders()) { // If that fails, opening says why.
            var _ = new File(path).getParentFile().mkdirs();
        }
        if (request.existing() == OutputRequest.Existing.SET_ASIDE) {
            EarlierOutput.setAside(path);
        }
        int truncate = request.existing() == OutputRequest.Existing.REPLACE ? Fd.O_TRUNC : 0;
        // Appending, in case two names lead to one file.
        int fd = loop.kernel().open(path, Fd.O_WRONLY | Fd.O_CREAT | Fd.O_APPEND | truncate);
        if (fd < 0) {
            opensNoMore = true;
            throw Errno.exception("cannot write " + name, -fd);
        }
        return Optional.of(new Opened(fd, Fd.isFile(fd)));
    }

    private void add(String name, Opened opened, Runnable ready) {
        Sink sink = new Sink(loop, opened.fd, opened.regular ? disk : new Lane(loop));
        if (closing) {
            sink.close(_ -> {});
            return;
        }
        sinks.put(name, sink);
        opening.remove(name);
        if (opening.isEmpty()) {
            ready.run();
        }
    }
}
