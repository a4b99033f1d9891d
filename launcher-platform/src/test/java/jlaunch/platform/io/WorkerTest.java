package jlaunch.platform.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Turns on the loop that are taken by the threads which work for it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkerTest {
    @AutoClose
    private final EventLoop loop = new EventLoop();

    private final List<Object> seen = new ArrayList<>();

    /** Offloads work until one piece finds the loop asleep, and acts in that piece's turn. */
    private void inAWorkersTurn(Consumer<Thread> action) {
        new Lane(loop).submit(() -> {
            Thread worker = Thread.currentThread();
            return () -> {
                if (Thread.currentThread().equals(worker)) {
                    action.accept(worker);
                } else {
                    inAWorkersTurn(action);
                }
            };
        });
    }

    @Test
    void aWorkerGoesOnWithTheLastWorkOfItsTurnAndStuckThereHoldsUpNothing() {
        Semaphore unstuck = new Semaphore(0);
        inAWorkersTurn(worker -> {
            loop.offload(
                    Thread::currentThread,
                    first -> {
                        seen.add(first.equals(worker) ? "first, here" : "first, elsewhere");
                        loop.after(1, unstuck::release);
                    },
                    _ -> {});
            new Lane(loop).submit(() -> {
                unstuck.acquireUninterruptibly();
                String where = Thread.currentThread().equals(worker) ? "last, here" : "last, elsewhere";
                return () -> {
                    seen.add(where);
                    loop.stop();
                };
            });
        });
        loop.run();
        assertThat(seen).containsExactly("first, elsewhere", "last, here");
    }

    @Test
    void aTimerThatAWorkerSetsWakesTheLoop() {
        loop.after(3_600_000, () -> seen.add("late"));
        inAWorkersTurn(_ -> loop.after(1, () -> {
            seen.add("early");
            loop.stop();
        }));
        loop.run();
        assertThat(seen).containsExactly("early");
    }

    @Test
    void nothingRunsBetweenAStopAndTheNextRun() {
        inAWorkersTurn(_ -> {
            loop.stop();
            loop.post(() -> seen.add("next"));
            loop.post(loop::stop);
        });
        loop.run();
        assertThat(seen).isEmpty();
        loop.run();
        assertThat(seen).containsExactly("next");
    }

    @Test
    void aFailureInAWorkersTurnComesOutOfTheRun() {
        inAWorkersTurn(_ -> {
            throw new IllegalStateException("a bug");
        });
        assertThatThrownBy(loop::run).hasMessage("a bug");
    }

    @Test
    void resultsRunOneAtATimeAndInTheirLanesOrderAndNoneIsLost() {
        int lanes = 6;
        int pieces = 20_000;
        Runnable allDone = new Join(lanes, loop::stop);
        AtomicInteger inside = new AtomicInteger();
        List<Chain> chains = new ArrayList<>();
        for (int seed = 0; seed < lanes; seed++) {
            chains.add(new Chain(new Random(seed), pieces, inside, allDone));
            chains.getLast().submit();
        }
        loop.run();
        assertThat(seen).isEmpty();
        assertThat(chains).allMatch(chain -> chain.finished == pieces);
    }

    /** Keeps one to three pieces in a lane. */
    private final class Chain {
        private final Lane lane = new Lane(loop);
        private final Random random;
        private final int pieces;
        private final AtomicInteger inside;
        private final Runnable done;
        private int submitted;
        private int finished;

        Chain(Random random, int pieces, AtomicInteger inside, Runnable done) {
            this.random = random;
            this.pieces = pieces;
            this.inside = inside;
            this.done = done;
        }

        void submit() {
            for (int most = Math.min(pieces, finished + 1 + random.nextInt(3)); submitted < most; ) {
                int number = submitted++;
                lane.submit(() -> () -> finish(number));
            }
        }

        private void finish(int number) {
            if (inside.incrementAndGet() > 1 || number != finished++) {
                seen.add("piece " + number + " is out of turn");
            }
            submit();
            inside.decrementAndGet();
            if (finished == pieces) {
                done.run();
            }
        }
    }
}
