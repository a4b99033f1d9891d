package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.Hostlist;
import jlaunch.core.cluster.Grant;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.PlanText;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;

/** What jlaunch says about a job as it goes: warnings always, and the rest when an option asks for it. */
final class Commentary {
    private final EventLoop loop;
    private final LaunchRequest.Supervision asked;
    private final Consumer<String> say;
    private final Map<String, List<String>> warnings = new LinkedHashMap<>();
    private final List<String> phases = new ArrayList<>();
    private long phaseStart;
    private Optional<String> lastToEnd = Optional.empty();
    private int nodesStarting;
    private boolean barrierSeen;

    Commentary(EventLoop loop, LaunchRequest.Supervision asked, Consumer<String> say) {
        this.asked = asked;
        this.say = say;
        this.loop = loop;
        phaseStart = loop.nanoTime();
        if (asked.timing()) {
            phases.add("runtime and command line " + Invocation.millisSinceStart() + " ms");
        }
    }

    void trace(String line) {
        if (asked.verbose()) {
            say.accept(line);
        }
    }

    void planned(LaunchPlan plan) {
        boolean first = plan.world().number() == 0;
        if (first) {
            plan.settings().warnings().forEach(say);
        }
        if (first && asked.timing()) {
            Grant.Member slowest =
                    Collections.max(plan.grant().members(), (one, other) -> one.readyMillis() - other.readyMillis());
            endPhase("proxies and plan", " (slowest: " + slowest.host() + ", " + slowest.readyMillis() + " ms)");
        }
        nodesStarting += plan.world().nodes().size();
        if (asked.verbose()) {
            PlanText.trace(plan).forEach(say);
        } else if (asked.printMap()) {
            PlanText.map(plan.grant().map()).forEach(say);
        }
    }

    /** Held until all nodes have started, so that those that say the same share a line. */
    void warn(String host, String text) {
        warnings.computeIfAbsent(text, _ -> new ArrayList<>()).add(host);
        if (nodesStarting == 0) {
            sayWarnings();
        }
    }

    void started(String host) {
        trace("the ranks on " + host + " have started");
        if (--nodesStarting == 0) {
            sayWarnings();
            endPhase("starting the ranks", " (last: " + host + ")");
        }
    }

    void barrierDone(String lastHost) {
        trace("a barrier is complete; " + lastHost + " came last");
        if (!barrierSeen) {
            barrierSeen = true;
            endPhase("until the first barrier", " (last: " + lastHost + ")");
        }
    }

    void endedOn(String host) {
        trace("the ranks on " + host + " have ended");
        lastToEnd = Optional.of(host);
    }

    void ended(List<World> worlds, boolean succeeded) {
        sayWarnings();
        if (succeeded && !worlds.isEmpty() && worlds.getFirst().ranAsSingletons()) {
            say.accept("no rank called MPI_Init through jlaunch. If each took itself for rank 0 of 1, this "
                    + worlds.getFirst().plan.mpi().label() + " is built or set up for another launcher");
        } else if (succeeded && !worlds.isEmpty() && worlds.getFirst().hasSilentRank()) {
            asked.suspicion().ifPresent(why -> say.accept("no rank called MPI_Init through jlaunch: " + why));
        }
        endPhase("running", lastToEnd.isEmpty() ? "" : " (last: " + lastToEnd.get() + ")");
        if (asked.printExitCodes()) {
            worlds.forEach(world -> say.accept("exit codes: " + world.exitCodes()));
        }
        phases.forEach(phase -> say.accept("timing: " + phase));
    }

    private void sayWarnings() {
        warnings.forEach((text, hosts) -> say.accept("on " + Hostlist.fold(hosts) + ", " + text));
        warnings.clear();
    }

    private void endPhase(String name, String detail) {
        if (asked.timing()) {
            long now = loop.nanoTime();
            phases.add(name + " " + (now - phaseStart) / 1_000_000 + " ms" + detail);
            phaseStart = now;
        }
    }
}
