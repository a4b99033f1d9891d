package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/**
 * What the ranks of one world do. On a command line it is {@code app NUMBER}.
 *
 * @param ranks each rank's steps. After the last it exits with 0
 * @param onSignal what all of them do about a signal that ends jobs
 */
record Program(int number, List<List<Step>> ranks, OnSignal onSignal) {
    /** Longer than the moment that follows a failure, and shorter than any grace period. */
    static final int SAVING_MILLIS = 700;

    sealed interface Step {}

    record Compute(long millis) implements Step {}

    record Write(boolean stderr, boolean endsLine) implements Step {}

    record Barrier() implements Step {}

    record Spawn(Program child) implements Step {}

    record Exit(int status) implements Step {}

    enum OnSignal {
        DIE,
        IGNORE,
        /** Writes a checkpoint, and exits with 0. */
        SAVE
    }

    /** Makes a program and those that it spawns, and adds them to the list by number. */
    static Program draw(Random random, int size, boolean maySpawn, boolean wordy, List<Program> all) {
        Program program = new Program(all.size(), new ArrayList<>(), OnSignal.values()[random.nextInt(3)]);
        all.add(program);
        boolean barrier = random.nextInt(3) == 0;
        int writes = wordy ? 6 : random.nextInt(4) == 0 ? 12 : 3;
        for (int rank = 0; rank < size; rank++) {
            List<Step> steps = new ArrayList<>();
            work(random, steps, writes);
            if (maySpawn && rank == 0 && random.nextInt(8) == 0) {
                steps.add(new Spawn(draw(random, 1 + random.nextInt(2), false, wordy, all)));
            }
            if (barrier) {
                steps.add(new Barrier());
            }
            work(random, steps, writes);
            int luck = random.nextInt(12 * size);
            if (luck < 3) { // Each failure has a status of its own, so that it can be told which one decided.
                Step end = luck == 0 ? new Compute(SimulatedKernel.NEVER) : new Exit(3 + 8 * program.number + rank);
                steps.add(random.nextInt(steps.size() + 1), end);
            }
            program.ranks.add(steps);
        }
        return program;
    }

    private static void work(Random random, List<Step> steps, int mostWrites) {
        for (int writes = random.nextInt(mostWrites); writes > 0; writes--) {
            boolean stderr = random.nextInt(4) == 0;
            if (random.nextInt(4) == 0) {
                steps.add(new Write(stderr, false));
                steps.add(new Compute(random.nextInt(10)));
            }
            steps.add(new Write(stderr, true));
        }
        steps.add(new Compute(random.nextInt(random.nextBoolean() ? 3 : 100)));
    }

    String command() {
        return "-n " + ranks.size() + " app " + number;
    }

    /** Whether it, or what it spawns, has such a step. */
    boolean has(Predicate<Step> wanted) {
        return ranks.stream()
                .flatMap(List::stream)
                .anyMatch(step -> wanted.test(step) || (step instanceof Spawn spawn && spawn.child.has(wanted)));
    }

    boolean hangs() {
        return has(step -> step instanceof Compute compute && compute.millis == SimulatedKernel.NEVER);
    }

    boolean fails() {
        return has(Exit.class::isInstance);
    }
}
