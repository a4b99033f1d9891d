package jlaunch.core.api;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import jlaunch.core.job.Outcome;

/** A launch that has been submitted to a {@link Launcher}. Any thread may use it. */
public final class Launch {
    private final CompletableFuture<Outcome> outcome;
    private final Runnable cancel;

    Launch(CompletableFuture<Outcome> outcome, Runnable cancel) {
        this.outcome = outcome;
        this.cancel = cancel;
    }

    /** Completes when nothing of the launch is running and its output is written. A failure is an outcome too. */
    public CompletableFuture<Outcome> outcome() {
        // Not on the event loop, which a caller's slow or blocking stage would stop.
        return outcome.thenApplyAsync(ended -> ended);
    }

    /** Waits for the {@link #outcome}. */
    public Outcome await() throws InterruptedException {
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("jlaunch failed", e.getCause());
        }
    }

    /** Takes the launch out of the queue, or ends its ranks as after a failure. Its status is then 143. */
    public void cancel() {
        cancel.run();
    }
}
