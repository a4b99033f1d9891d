package jlaunch.core.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.core.mpi.FilesSeen;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Recent;
import org.jspecify.annotations.Nullable;

/**
 * Reads a program and its libraries once for all the launches that run it alike. Before each, it checks that the program
 * is still found in the same place and that none of those files has changed. Launches of one program that were queued
 * together, and start in a row within a twentieth of a second, share that check.
 */
public final class KnownPrograms implements Programs {
    private static final int MOST_KNOWN = 32;
    private static final long SHARED_CHECK_NANOS = 50_000_000;

    /** @param paths where the request's programs were found */
    private record Known(LaunchRequest request, List<String> paths, Look look, FilesSeen files, boolean lasts) {}

    private final EventLoop loop;
    private final Recent<Known> known = new Recent<>(MOST_KNOWN);
    private @Nullable Known last;
    private long lastCheckedNanos;
    private long checks;

    public KnownPrograms(EventLoop loop) {
        this.loop = loop;
    }

    @Override
    public void detect(LaunchRequest request, long askedNanos, Consumer<Look> found, Consumer<LaunchException> failed) {
        long now = loop.nanoTime();
        Known previous = last;
        if (previous != null && !areAlike(previous.request, request)) {
            last = null;
        } else if (previous != null
                && lastCheckedNanos - askedNanos > 0
                && now - lastCheckedNanos < SHARED_CHECK_NANOS) {
            found.accept(previous.look);
            return;
        }
        Optional<Known> before = known.find(it -> areAlike(it.request, request));
        long check = ++checks;
        long wallMillis = loop.wallMillis();
        loop.offload(
                () -> look(request, before, wallMillis),
                current -> {
                    remember(current);
                    if (check == checks) {
                        last = current;
                        lastCheckedNanos = now;
                    }
                    found.accept(current.look);
                },
                failed);
    }

    private static Known look(LaunchRequest request, Optional<Known> before, long wallMillis) {
        List<String> paths = request.apps().stream()
                .map(app -> app.findProgram(request.caller().directory()).path())
                .toList();
        if (before.isPresent()
                && before.get().paths.equals(paths)
                && before.get().files.areUnchanged()) {
            return new Known(request, paths, before.get().look.again(), before.get().files, true);
        }
        FilesSeen files = new FilesSeen();
        MpiLibrary mpi = files.during(() -> Planner.detect(request));
        return new Known(request, paths, new Look(mpi), files, files.areReliable(wallMillis));
    }

    private void remember(Known current) {
        known.forget(it -> areAlike(it.request, current.request));
        if (current.lasts) {
            known.add(current);
        }
    }

    /** Whether two requests are the same in all that {@link Planner#detect} reads. */
    private static boolean areAlike(LaunchRequest one, LaunchRequest other) {
        boolean alike = one.apps().size() == other.apps().size()
                && one.caller().directory().equals(other.caller().directory())
                && one.tuning().mpi().equals(other.tuning().mpi());
        for (int i = 0; alike && i < one.apps().size(); i++) {
            alike = areAlike(one.apps().get(i), other.apps().get(i));
        }
        Environment variables = one.caller().environment();
        return alike && variables.equals(other.caller().environment());
    }

    private static boolean areAlike(App one, App other) {
        boolean alike = one.arguments().getFirst().equals(other.arguments().getFirst())
                && one.directory().equals(other.directory())
                && one.searchPath().equals(other.searchPath())
                && one.inheritOnly().equals(other.inheritOnly())
                && one.variables().size() == other.variables().size();
        for (Map.Entry<String, String> variable : one.variables().entrySet()) {
            alike = alike
                    && (variable.getValue().equals(other.variables().get(variable.getKey()))
                            || (variable.getKey().equals(LaunchRequest.TASK_NUMBER)
                                    && other.variables().containsKey(LaunchRequest.TASK_NUMBER)));
        }
        return alike;
    }
}
