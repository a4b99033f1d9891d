package jlaunch.core.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.core.mpi.InputsSeen;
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
    private record Known(LaunchRequest request, List<String> paths, Look look, InputsSeen inputs, boolean lasts) {}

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
        if (previous != null && !serves(previous, request)) {
            last = null;
        } else if (previous != null
                && lastCheckedNanos - askedNanos > 0
                && now - lastCheckedNanos < SHARED_CHECK_NANOS) {
            found.accept(previous.look);
            return;
        }
        Optional<Known> before = known.find(it -> serves(it, request));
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
                && before.get().inputs.areUnchanged()) {
            return new Known(request, paths, before.get().look.again(), before.get().inputs, true);
        }
        InputsSeen inputs = new InputsSeen();
        MpiLibrary mpi = inputs.during(() -> Planner.detect(request));
        return new Known(request, paths, new Look(mpi), inputs, inputs.areReliable(wallMillis));
    }

    private void remember(Known current) {
        known.forget(it -> serves(it, current.request));
        if (current.lasts) {
            known.add(current);
        }
    }

    /** Whether a request is the same as the known one in all that {@link Planner#detect} has read. */
    private static boolean serves(Known known, LaunchRequest other) {
        LaunchRequest one = known.request;
        boolean alike = one.apps().size() == other.apps().size()
                && one.caller().directory().equals(other.caller().directory())
                && one.tuning().mpi().equals(other.tuning().mpi());
        for (int i = 0; alike && i < one.apps().size(); i++) {
            App ours = one.apps().get(i);
            App theirs = other.apps().get(i);
            alike = ours.arguments().getFirst().equals(theirs.arguments().getFirst())
                    && ours.directory().equals(theirs.directory())
                    && ours.searchPath().equals(theirs.searchPath())
                    && (one.sharesOptionsWith(other)
                            || known.inputs.readsAlike(
                                    Planner.variablesOf(one, ours), Planner.variablesOf(other, theirs)));
        }
        return alike;
    }
}
