package jlaunch.control.fleet;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import jlaunch.api.ProxyStarts;
import jlaunch.api.StartCommand;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;

/** Runs an adapter's start commands, and keeps track of them until they have all ended. */
final class Starter implements ProxyStarts {
    private final EventLoop loop;
    private final Children children;
    private final Secret secret;
    private final BiConsumer<List<String>, String> onEnded;
    private final List<StartProcess> processes = new ArrayList<>();
    private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();
    private int running;

    /** {@code onEnded} gets the hosts whose start has ended, and the words for it. */
    Starter(EventLoop loop, Children children, Secret secret, BiConsumer<List<String>, String> onEnded) {
        this.loop = loop;
        this.children = children;
        this.secret = secret;
        this.onEnded = onEnded;
    }

    @Override
    public void run(StartCommand command) {
        processes.add(new StartProcess(loop, children, command, secret(), words -> {
            running--;
            onEnded.accept(command.hosts(), words);
        }));
        running++;
    }

    @Override
    public String secret() {
        return secret.line();
    }

    @Override
    public void ended(String host, String words) {
        loop.post(() -> onEnded.accept(List.of(host), words));
    }

    @Override
    public void onClose(Runnable action) {
        closers.add(action);
    }

    boolean isIdle() {
        return running == 0;
    }

    /** What the command of a host has printed so far, ready to follow a sentence. */
    String said(String host) {
        for (StartProcess process : processes) {
            if (process.hosts().contains(host)) {
                return process.said();
            }
        }
        return "";
    }

    /** Signals the commands that serve any such host. */
    void signal(Predicate<String> hosts, int signal) {
        for (StartProcess process : processes) {
            if (process.isRunning() && process.hosts().stream().anyMatch(hosts)) {
                process.signal(signal);
            }
        }
    }

    void close() {
        for (Runnable closer; (closer = closers.poll()) != null; ) {
            closer.run();
        }
    }
}
