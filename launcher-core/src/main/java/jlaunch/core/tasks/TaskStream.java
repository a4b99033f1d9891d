package jlaunch.core.tasks;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.control.wire.ByteQueue;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/** Tasks from stdin, run as they arrive and read no further ahead than a short queue. */
final class TaskStream implements TaskSource {
    private static final int LONGEST_LINE = 1 << 20;

    private final BlockingQueue<Task> queue = new ArrayBlockingQueue<>(256);
    private final Numbering numbering = new Numbering("stdin");
    private boolean ended;

    /** Both actions run on the event loop. */
    void start(EventLoop loop, Runnable onMore, Consumer<LaunchException> onError) {
        Threads.start("tasks", () -> {
            try {
                read(() -> loop.post(onMore));
            } catch (LaunchException e) {
                loop.post(() -> onError.accept(e));
            }
            loop.post(() -> {
                ended = true;
                onMore.run();
            });
        });
    }

    @Override
    public Optional<Task> poll() {
        return Optional.ofNullable(queue.poll());
    }

    @Override
    public boolean isExhausted() {
        return ended && queue.isEmpty();
    }

    private void read(Runnable onMore) {
        ByteQueue pending = new ByteQueue();
        byte[] buffer = new byte[64 << 10];
        for (int count = 1; count != 0; ) {
            Fd.awaitReadable(0, -1);
            count = Fd.read(0, buffer);
            if (count < 0 && count != -Errno.EAGAIN) {
                throw LaunchException.system("cannot read the tasks from stdin: " + Errno.text(-count));
            }
            int searched = pending.size();
            pending.add(count == 0 ? new byte[] {'\n'} : Arrays.copyOf(buffer, Math.max(count, 0)));
            for (int end; (end = pending.indexOf('\n', searched)) >= 0; searched = 0) {
                numbering
                        .next(new TextFile("stdin", ByteText.decode(pending.take(end + 1))).text())
                        .ifPresent(task -> {
                            Uninterruptibles.putUninterruptibly(queue, task);
                            onMore.run();
                        });
            }
            if (pending.size() > LONGEST_LINE) {
                throw LaunchException.input("a line of tasks on stdin is longer than the limit of 1 MiB");
            }
        }
    }
}
