package jlaunch.core.keep;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.SingleLaunch;
import jlaunch.core.plan.Programs;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * A launch that runs inside the keeper on behalf of a start script, on the script's streams. It is the ordinary mode
 * behind an ordinary {@link Frontend}; only its signals and its status go through the {@link Desk}. If the script dies,
 * the ranks are killed.
 */
final class HostedLaunch {
    private record Opened(int answers, Optional<Handover> handover) {}

    private final Frontend keeper;
    private final OwnCluster cluster;
    private final Programs programs;
    private final Attached.Register register;
    private final Consumer<HostedLaunch> onOver;
    private final List<Integer> earlySignals = new ArrayList<>();
    private @Nullable Run run;

    HostedLaunch(
            Frontend keeper,
            OwnCluster cluster,
            Programs programs,
            Attached.Register register,
            Consumer<HostedLaunch> onOver) {
        this.keeper = keeper;
        this.cluster = cluster;
        this.programs = programs;
        this.register = register;
        this.onOver = onOver;
    }

    /** Starts the launch of a script, or tells it to start a JVM. */
    void take(Handover.Offer offer, int keepersUmask) {
        keeper.loop()
                .offload(
                        () -> new Opened(
                                Fd.open("/proc/" + offer.pid() + "/fd/" + offer.answers(), Fd.O_WRONLY | Fd.O_NONBLOCK),
                                Handover.from(offer, keepersUmask)),
                        this::begin,
                        _ -> onOver.accept(this));
    }

    void signal(int signal) {
        if (run == null) {
            earlySignals.add(signal);
        } else {
            run.frontend.signal(signal);
        }
    }

    private void begin(Opened opened) {
        if (opened.handover.isEmpty()) {
            answer(opened.answers, "alone");
            Fd.close(opened.answers);
            onOver.accept(this);
            return;
        }
        answer(opened.answers, "taken");
        run = new Run(opened.handover.get(), opened.answers);
        register.checkIn(run);
        earlySignals.forEach(this::signal);
    }

    private static void answer(int fd, String word) {
        byte[] line = ByteText.encode(word + "\n");
        Fd.write(fd, line, 0, line.length);
    }

    private final class Run implements Attached {
        private final Handover handover;
        private final int answers;
        private final Frontend frontend;
        private final Lease lease;
        private final SingleLaunch launch;
        private final EventLoop.Watch scriptsEnd;
        private final Join over = new Join(2, () -> register.checkOut(this));

        Run(Handover handover, int answers) {
            this.handover = handover;
            this.answers = answers;
            frontend = new Frontend(handover.invocation(), keeper.loop(), keeper.children(), handover.streams());
            frontend.actFor(handover.script().pid());
            lease = new Lease(cluster, () -> {
                handover.invocation().descriptors().values().forEach(Fd::close);
                over.run();
            });
            launch = new SingleLaunch(frontend, handover.request(), () -> lease, programs);
            scriptsEnd = keeper.loop().watch(handover.script().handle(), this::checkScript);
            frontend.begin(launch, this::finished);
            cluster.bequeath(lease.job(), Heritage.of(handover.invocation()));
        }

        @Override
        public void signalRanks(int signal) {
            lease.signalRanks(signal);
        }

        @Override
        public void dismiss(int signal) {
            if (!lease.dismiss(signal)) {
                launch.cancel(LaunchException.system(KeptCluster.GONE));
            }
        }

        @Override
        public void hurry(int signal) {
            if (lease.isVacated()) {
                frontend.signal(signal);
            }
        }

        private void checkScript() {
            if (Fd.awaitReadable(handover.script().handle(), 0)) {
                scriptsEnd.close();
                handover.streams().disconnect();
                frontend.signal(Signals.TERM);
                lease.end();
            }
        }

        /** The streams are let go first, so that whoever reads them sees their end when the script ends. */
        private void finished() {
            handover.streams().disconnect();
            answer(answers, frontend.diesOfInterrupt() ? "interrupted" : Integer.toString(frontend.status()));
            Fd.close(answers);
            scriptsEnd.close();
            frontend.console().flush(handover.streams()::close);
            onOver.accept(HostedLaunch.this);
            over.run();
        }
    }
}
