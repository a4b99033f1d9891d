package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * The real job, ending, roster, fleet, task and output logic, against simulated nodes, readers and time. One seed is
 * repeated with {@code -Dsimulation.seed=N -Dsimulation.count=1}.
 */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 1);
    private static final long COUNT = Long.getLong("simulation.count", 10_000);

    @Test
    void everyScheduleKeepsEveryInvariant() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            Schedule schedule = new Schedule(seed);
            try {
                schedule.run();
                Invariants.check(schedule);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage() + "\n" + account(schedule), e);
            }
        }
    }

    @Test
    void aSeedGivesTheSameScheduleEveryTime() {
        for (long seed = 1; seed <= 100; seed++) {
            Schedule first = new Schedule(seed);
            Schedule second = new Schedule(seed);
            first.run();
            second.run();

            assertThat(account(second)).isEqualTo(account(first));
        }
    }

    static String account(Schedule schedule) {
        Scenario scenario = schedule.scenario;
        return String.join(
                "\n",
                scenario.options() + scenario.features(),
                scenario.faults().toString(),
                scenario.launches().toString(),
                "status " + schedule.status + " at " + schedule.kernel.millis() + " ms",
                "stdout:",
                schedule.out.text(),
                "stderr:",
                schedule.err.text());
    }
}
