package jlaunch.core.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import jlaunch.core.simulation.SimulatedKernel;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Signals;
import org.junit.jupiter.api.Test;

/** The times of the manual's table, to a hundredth of a second. */
class EndingTest implements Ending.Controls {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final Ending ending = new Ending(loop, OptionalLong.empty(), this);
    private final List<String> done = new ArrayList<>();
    private boolean readerIsSlow;

    @Test
    void afterAFailureTheRanksGetAMomentThenAGracePeriodAndTheNodesFiveSeconds() {
        ending.afterFailure();
        ending.afterFailure();
        kernel.run(loop, 60_000);

        assertThat(done).containsExactly("3 stop within 2000", "703 give up");
    }

    @Test
    void aFailureDoesNotShortenTheGracePeriodOfASignal() {
        ending.signal(Signals.TERM, true);
        ending.afterFailure();
        kernel.run(loop, 11_000);

        assertThat(done).containsExactly("0 SIGTERM", "1000 overdue SIGTERM", "1000 stop within 0");
    }

    @Test
    void oneSignalThatArrivesByManyWaysIsPassedOnOnce() {
        ending.signal(Signals.USR1, false);
        ending.signal(Signals.USR1, true);
        kernel.run(loop, 500);
        ending.signal(Signals.USR1, false);
        kernel.run(loop, 1500);
        ending.signal(Signals.USR1, true);

        assertThat(done).containsExactly("0 SIGUSR1", "200 SIGUSR1");
        assertThat(ending.isUnderWay()).isFalse();
    }

    @Test
    void aSecondInterruptKillsButNotTheEchoOfTheFirst() {
        ending.signal(Signals.INT, true);
        ending.signal(Signals.INT, true);
        kernel.run(loop, 300);
        ending.signal(Signals.INT, true);

        assertThat(done).containsExactly("0 SIGINT", "30 overdue SIGINT", "30 stop within 0");
    }

    @Test
    void aSlowReaderIsWaitedForUntilASignalComes() {
        readerIsSlow = true;
        ending.afterFailure();
        ending.ranksEnded();
        kernel.run(loop, 100_000);
        assertThat(done).isEmpty();

        ending.signal(Signals.HUP, true);
        kernel.run(loop, 60_000);

        assertThat(done).containsExactly("10000 overdue SIGHUP", "10100 give up");
    }

    @Override
    public void signalRanks(int signal) {
        note(Signals.name(signal));
    }

    @Override
    public void stopRanks(long graceMillis) {
        note("stop within " + graceMillis);
    }

    @Override
    public void overdue(int signal, String why) {
        note("overdue " + Signals.name(signal));
    }

    @Override
    public boolean isWorthWaitingFor(Ending.Patience patience) {
        return readerIsSlow && patience == Ending.Patience.FULL;
    }

    @Override
    public boolean unblockOutput() {
        return false;
    }

    @Override
    public void giveUp() {
        note("give up");
    }

    private void note(String what) {
        done.add(kernel.millis() / 10 + " " + what);
    }
}
