package jlaunch.core.supervisor;

import java.util.List;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/** What a job does about each thing that its nodes report. */
final class JobEvents implements Cluster.Tenant, Event.OfJob.Handler {
    private static final int LAST_SIGNAL = 64;

    private final Job job;
    private final Cluster cluster;

    JobEvents(Job job) {
        this.job = job;
        cluster = job.session.cluster();
    }

    @Override
    public void accept(int node, Event.OfJob event) {
        event.deliver(node, this);
    }

    @Override
    public void acceptBulk(int node, Spool bulk, Event.Output rest) {
        job.output.write(bulk, rest, receipt(node, rest));
    }

    @Override
    public void lost(int node, Event.Lost lost) {
        for (World world : job.worlds.all()) {
            if (world.runsOn(node)) {
                job.fail(Cause.MACHINE, Job.SYSTEM, lost.message());
                job.endedOn(node, world, List.of());
            }
        }
        job.starter.lost(node, lost.message());
    }

    @Override
    public void signalled(int node, Event.Signalled signalled) {
        job.proxySignalled(node, signalled.signal());
    }

    @Override
    public void started(int node, Event.Started started) {
        job.worlds.get(started.world()).startedOnNode();
        job.commentary.started(job.worlds.host(node));
    }

    @Override
    public void output(int node, Event.Output output) {
        job.output.write(null, output, receipt(node, output));
    }

    private @Nullable Runnable receipt(int node, Event.Output output) {
        Command.OutputTaken taken = new Command.OutputTaken(job.id, output.world(), output.rank(), output.stderr());
        return output.wantsReceipt() ? () -> cluster.send(new int[] {node}, taken) : null;
    }

    @Override
    public void inputTaken(int node, Event.InputTaken taken) {
        job.stdin().ifPresent(pump -> pump.taken(node, taken.closed()));
    }

    @Override
    public void fenceIn(int node, Event.FenceIn entry) {
        if (job.broker.enter(entry)) {
            job.commentary.barrierDone(job.worlds.host(node));
        }
    }

    @Override
    public void failed(int node, Event.Failed failure) {
        World world = job.worlds.get(failure.world());
        String message = world.describe(failure.rank()) + " " + failure.cause();
        LaunchRequest.Supervision asked = job.request.supervision();
        boolean signalled = failure.status() > 128 && failure.status() <= 128 + LAST_SIGNAL;
        boolean pardoned = asked.pardonsExits() && !signalled;
        if (failure.inits() == 0 && !failure.fatal()) {
            asked.suspicion().ifPresent(why -> job.verdict.hint("it had not called MPI_Init through jlaunch: " + why));
        }
        if (failure.fatal() || (asked.cleanUp() && !pardoned)) {
            job.fail(Cause.RANK, failure.status(), message);
            return;
        }
        if (pardoned || world.outlives(failure.status())) {
            job.session.console().say(message + "; the others go on");
        } else {
            job.verdict.fail(Cause.RANK, failure.status(), message);
        }
        job.worlds.send(new Command.Departed(job.id, failure.world(), failure.rank(), failure.inits(), true));
    }

    @Override
    public void nodeFailed(int node, Event.NodeFailed failure) {
        job.fail(
                failure.status() == Job.SYSTEM ? Cause.MACHINE : Cause.INPUT,
                failure.status(),
                "on " + job.worlds.host(node) + ", " + failure.cause());
    }

    @Override
    public void left(int node, Event.Left left) {
        World world = job.worlds.get(left.world());
        if (world.isNews(left.inits())) {
            cluster.send(world.nodes, new Command.Departed(job.id, left.world(), left.rank(), left.inits(), false));
        }
    }

    @Override
    public void exited(int node, Event.Exited exited) {
        job.worlds.get(exited.world()).exitedOn(node);
        job.checkEnd();
    }

    @Override
    public void ended(int node, Event.Ended end) {
        World world = job.worlds.get(end.world());
        job.meter.ended(node, world, end.ranks());
        job.endedOn(node, world, end.statuses());
    }

    @Override
    public void notice(int node, Event.Notice notice) {
        switch (notice.kind()) {
            case REPORT -> job.session.console().report(notice.text());
            case WARNING -> job.commentary.warn(job.worlds.host(node), notice.text());
            case HINT -> job.verdict.hint("on " + job.worlds.host(node) + ", " + notice.text());
        }
    }

    @Override
    public void standing(int node, Event.Standing standing) {
        job.surveys.answered(standing);
    }

    @Override
    public void counters(int node, Event.Counters reading) {
        job.meter.counted(node, reading);
    }

    @Override
    public void ask(int node, Event.Ask ask) {
        job.broker.ask(node, ask);
    }

    @Override
    public void answer(int node, Event.Answer answer) {
        job.broker.answered(answer);
    }
}
