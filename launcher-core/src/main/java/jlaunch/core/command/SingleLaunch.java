package jlaunch.core.command;

import java.util.Objects;
import java.util.function.Supplier;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.keep.KeptCluster;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import org.jspecify.annotations.Nullable;

/** The ordinary mode: one launch, on proxies of its own or on those of a {@code --keep} around it. */
final class SingleLaunch implements Mode {
    private final Frontend frontend;
    private final LaunchRequest request;
    private final Supplier<Resources> resources;
    private @Nullable Job job;

    SingleLaunch(Frontend frontend, LaunchRequest request, Supplier<Resources> resources) {
        this.frontend = frontend;
        this.request = request;
        this.resources = resources;
    }

    @Override
    public void start() {
        Cluster cluster = KeptCluster.attach(
                        frontend.loop(),
                        frontend.invocation().environment(),
                        frontend.console().streams().in())
                .orElseGet(this::openOwn);
        job = new Session(frontend.loop(), cluster, frontend.console(), false).submit(request, outcome -> {
            outcome.messages().forEach(frontend.console()::say);
            frontend.end(outcome.status());
        });
    }

    @Override
    public boolean signal(int signal) {
        Objects.requireNonNull(job).signal(signal);
        return true;
    }

    private Cluster openOwn() {
        Resources found = resources.get();
        return frontend.open(
                found, Scheduler.alone(found.pool()), request.supervision().verbose());
    }
}
