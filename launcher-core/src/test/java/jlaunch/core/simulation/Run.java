package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What really happened to one job on the nodes, for {@link Invariants} to hold the launcher's account against. */
final class Run {
    /** A failure that a node has reported, and when the launcher read that. */
    record Failure(int status, long readAt) {}

    final int job;
    final Program program;
    final List<Rank> ranks = new ArrayList<>();

    Optional<Failure> firstFailure = Optional.empty();

    /** Whether a rank was alive when a node was asked where they stand. */
    boolean aliveAtSurvey;

    Run(int job, Program program) {
        this.job = job;
        this.program = program;
    }

    void failed(int status, long now) {
        if (firstFailure.isEmpty()) {
            firstFailure = Optional.of(new Failure(status, now));
        }
    }

    /** Whether all of its ranks have run and exited with 0. */
    boolean succeeded() {
        return ranks.stream().filter(rank -> rank.world == 0).count()
                        == program.ranks().size()
                && ranks.stream().allMatch(rank -> rank.status == 0);
    }

    Stream<Rank.Stream> streams() {
        return ranks.stream().flatMap(rank -> rank.streams.stream());
    }
}
