package jlaunch.platform.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Sockets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventLoopTest {
    private final EventLoop loop = new EventLoop();
    private final List<String> seen = new ArrayList<>();

    @AfterEach
    void close() {
        loop.close();
    }

    @Test
    void tasksComeBeforeTimersAndACancelledTimerNever() {
        loop.after(0, () -> seen.add("first"));
        loop.after(0, () -> seen.add("cancelled")).cancel();
        loop.after(0, () -> seen.add("second"));
        loop.after(1, loop::stop);
        loop.post(() -> seen.add("posted"));

        loop.run();

        assertThat(seen).containsExactly("posted", "first", "second");
    }

    @Test
    void tasksThatPostThemselvesDoNotStarveATimer() {
        loop.post(new Runnable() {
            @Override
            public void run() {
                loop.post(this);
            }
        });
        loop.after(1, () -> {
            seen.add("timer");
            loop.stop();
        });

        loop.run();

        assertThat(seen).containsExactly("timer");
    }

    @Test
    void aDeadlineThatIsSetAgainForgetsItsFirstTask() {
        Deadline deadline = new Deadline(loop);
        deadline.set(0, () -> seen.add("first"));
        deadline.set(1, () -> {
            seen.add("second, set: " + deadline.isSet());
            loop.stop();
        });

        loop.run();

        assertThat(seen).containsExactly("second, set: false");
    }

    @Test
    void aLaneKeepsItsOrderThroughAFailureAndAStuckOneHoldsUpNoOther() {
        Semaphore unstuck = new Semaphore(0);
        Lane lane = new Lane(loop);
        lane.submit(() -> {
            unstuck.acquireUninterruptibly();
            return () -> seen.add("stuck");
        });
        lane.<String>offload(
                () -> {
                    throw LaunchException.input("bad");
                },
                seen::add,
                error -> seen.add(error.reason()));
        lane.submit(() -> loop::stop);
        loop.offload(
                () -> "other",
                result -> {
                    seen.add(result);
                    unstuck.release();
                },
                _ -> {});

        loop.run();

        assertThat(seen).containsExactly("other", "stuck", "bad");
    }

    @Test
    void aDescriptorThatIsWatchedLaterIsNotReportedUntilThen() {
        Fd.Pair pipe = Fd.pipeFromChild();
        Fd.close(pipe.theirs());
        EventLoop.Watch watch = loop.watchLater(pipe.ours(), () -> {
            seen.add("ready");
            loop.stop();
        });
        watch.want(true, false);
        loop.after(5, () -> {
            seen.add("begun");
            watch.begin();
        });
        loop.run();
        watch.close();
        assertThat(seen).containsExactly("begun", "ready");
    }

    @Test
    void aConnectionDeliversMoreThanItsSocketHoldsAndThenItsEnd() {
        byte[] sent = new byte[3 << 20];
        new Random(1).nextBytes(sent);
        ByteArrayOutputStream arrived = new ByteArrayOutputStream();
        Fd.Pair socket = Sockets.pair();
        Connection.Listener listener = new Connection.Listener() {
            @Override
            public void received(byte[] bytes) {
                arrived.writeBytes(bytes);
            }

            @Override
            public void closed(int errno) {
                seen.add("closed with " + errno);
                loop.stop();
            }
        };
        Connection writer = new Connection(loop, socket.ours(), listener);
        new Connection(loop, socket.theirs(), listener);

        writer.write(sent);
        assertThat(writer.hasBacklog()).isTrue();
        writer.closeWhenSent();
        loop.run();

        assertThat(Arrays.mismatch(arrived.toByteArray(), sent)).isEqualTo(-1);
        assertThat(seen).containsExactly("closed with 0");
    }
}
