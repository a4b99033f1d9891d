package jlaunch.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Launches on the cluster, each with one fault drawn from a seed: a party is killed, terminated, stopped for a moment
 * or cut off, while the launch starts, runs or ends. None may hang, leave anything behind or give a wrong status.
 * {@code -Dfaults.count} and {@code -Dfaults.seed} set the run; resources/faults/driver carries it out.
 */
class FaultRunIT {
    private static final int COUNT = Integer.getInteger("faults.count", 15);
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final String SITES = System.getProperty("faults.sites", "SSH,SLURM,SGE");
    private static final int BATCH = 50;
    private static final String ALL_LINES = "6000";

    private enum Action {
        KILL,
        TERM,
        STOP,
        CUT
    }

    /** The starter is the {@code ssh} or {@code srun} that started a proxy. */
    private enum Party {
        LAUNCHER,
        PROXY,
        RANK,
        STARTER
    }

    private enum Phase {
        STARTING,
        RUNNING,
        ENDING
    }

    private record Fault(Site site, Action action, Party party, int rank, Phase phase, int delayMillis) {
        static Fault draw(Random random) {
            Site site = pick(random, Site.SSH, Site.SSH, Site.SSH, Site.SLURM, Site.SLURM, Site.SLURM, Site.SGE);
            Action action = pick(random, Action.KILL, Action.KILL, Action.KILL, Action.STOP, Action.STOP, Action.TERM);
            Party party = pick(random, Party.values());
            Phase phase = pick(random, Phase.values());
            // A scheduler would take a node that is cut off out of service, and Grid Engine ends a job with its qrsh.
            if (site == Site.SSH && random.nextInt(8) == 0) {
                action = Action.CUT;
                party = Party.PROXY;
            } else if (party == Party.STARTER && (site == Site.SGE || action == Action.TERM)) {
                party = Party.LAUNCHER;
            }
            // The first node's proxy is the launcher.
            int rank = random.nextInt(party == Party.PROXY ? 2 : 0, 6);
            return new Fault(site, action, party, rank, phase, random.nextInt(phase == Phase.STARTING ? 300 : 40));
        }

        boolean allows(String status, String lines) {
            if (status.equals("0")) {
                boolean survivable = action == Action.STOP || party == Party.STARTER || phase == Phase.ENDING;
                return survivable && lines.equals(ALL_LINES);
            }
            // When srun dies, Slurm kills the step's processes in any order, and a proxy may see a rank go first.
            if (site == Site.SLURM && action == Action.KILL && party == Party.STARTER && status.equals("137")) {
                return true;
            }
            // A proxy passes SIGTERM on to the job, unless it comes before the proxy has joined or after it has left.
            return switch (action) {
                case KILL -> status.equals(party == Party.LAUNCHER || party == Party.RANK ? "137" : "125");
                case TERM ->
                    status.equals("143") || (party == Party.PROXY && phase == Phase.STARTING && status.equals("125"));
                case CUT -> status.equals("125");
                case STOP -> false;
            };
        }

        String line() {
            return "%s %s %d %s 0.%03d\n".formatted(action, party, rank, phase, delayMillis);
        }

        @SafeVarargs
        private static <T> T pick(Random random, T... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }

    private final List<String> wrong = new ArrayList<>();
    private final Multiset<String> statuses = TreeMultiset.create();

    @Test
    void noFaultCausesAHangALeftoverOrAWrongStatus() {
        Random random = new Random(SEED);
        List<Fault> faults = Stream.generate(() -> Fault.draw(random))
                .limit(COUNT)
                .filter(fault -> SITES.contains(fault.site.name()))
                .toList();
        Duration limit = limit(3 * COUNT);
        String pipes = "/home/alice/faults." + System.nanoTime();
        Site.headNode()
                .run("mkdir %1$s; mkfifo %1$s/node{1,2,3}.{in,out}".formatted(pipes))
                .succeeded();
        List<CompletableFuture<Result>> agents = MiniCluster.NODES.stream()
                .map(node -> CompletableFuture.supplyAsync(
                        () -> MiniCluster.get()
                                .shell("root", node)
                                .run("exec $RESOURCES/faults/agent " + pipes + " " + Stage.DISTRIBUTION, limit),
                        Thread.ofPlatform()::start))
                .toList();
        try {
            for (List<Fault> batch : Lists.partition(faults, BATCH)) {
                for (Site site : batch.stream().map(Fault::site).distinct().toList()) {
                    drive(
                            site,
                            batch.stream().filter(fault -> fault.site == site).toList(),
                            pipes);
                }
                System.out.println("fault run, seed " + SEED + ": " + statuses + ", wrong: " + wrong);
            }
        } finally {
            Site.headNode().run("for pipe in " + pipes + "/*.in; do echo quit >$pipe; done");
            agents.forEach(CompletableFuture::join);
        }
        assertThat(wrong).as("seed %d", SEED).isEmpty();
    }

    private void drive(Site site, List<Fault> faults, String pipes) {
        String plan = faults.stream().map(Fault::line).collect(joining());
        // OpenSSH's default key exchange would take most of the run's time.
        String quickLogin = site == Site.SSH ? "HYDRA_LAUNCHER_EXTRA_ARGS=-oKexAlgorithms=curve25519-sha256 " : "";
        Result result = site.run(
                quickLogin + "$RESOURCES/faults/driver " + pipes + " <" + Stage.save(plan), limit(faults.size()));
        assertThat(result.succeeded().lines()).as("%s", result).hasSameSizeAs(faults);
        for (int i = 0; i < faults.size(); i++) {
            Fault fault = faults.get(i);
            List<String> outcome =
                    Splitter.on('|').limit(4).splitToList(result.lines().get(i));
            statuses.add(fault.action + " " + fault.party + " gave " + outcome.get(0));
            if (!fault.allows(outcome.get(0), outcome.get(1)) || !outcome.get(2).isEmpty()) {
                wrong.add("\n" + fault + ": " + outcome);
            }
        }
    }

    private static Duration limit(int launches) {
        return Shell.LIMIT.plusMinutes(launches);
    }
}
