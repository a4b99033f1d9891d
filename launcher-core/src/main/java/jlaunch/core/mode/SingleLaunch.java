package jlaunch.core.mode;

import java.util.Objects;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Programs;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import org.jspecify.annotations.Nullable;

/** The ordinary mode: one launch, on proxies of its own or on those of a {@code --keep} around it. */
public final class SingleLaunch implements Mode {
    private final Frontend frontend;
    private final LaunchRequest request;
    private final Supplier<Cluster> cluster;
    private final Programs programs;
    private @Nullable Job job;

    public SingleLaunch(Frontend frontend, LaunchRequest request, Supplier<Cluster> cluster, Programs programs) {
        this.frontend = frontend;
        this.request = request;
        this.cluster = cluster;
        this.programs = programs;
    }

    @Override
    public void start() {
        Session session = frontend.session(cluster.get(), programs, false);
        job = session.submit(request, outcome -> {
            outcome.messages().forEach(frontend.console()::say);
            if (Objects.requireNonNull(job).isInHaste()) {
                frontend.hurry();
            }
            frontend.end(outcome.status());
        });
    }

    @Override
    public boolean signal(int signal) {
        Objects.requireNonNull(job).signal(signal);
        return true;
    }

    public void cancel(LaunchException why) {
        Objects.requireNonNull(job).cancel(why.category().exitStatus(), why.reason());
    }
}
