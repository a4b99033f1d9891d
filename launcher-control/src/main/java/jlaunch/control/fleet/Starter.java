package jlaunch.control.fleet;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.ProxyStarts;
import jlaunch.api.StartCommand;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Signals;

/** Has an adapter start proxies, off the event loop, and keeps track of its commands until they have all ended. */
final class Starter implements ProxyStarts {
    private record Started(StartCommand command, Outreach.Running process) {}

    private final EventLoop loop;
    private final Outreach outreach;
    private final Secret secret;
    private final BiConsumer<List<String>, String> onEnded;
    private final List<Started> all = new ArrayList<>();
    private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();
    private int running;
    private volatile boolean dismissed;

    /** {@code onEnded} gets the hosts whose start has ended, and the words for it. */
    Starter(EventLoop loop, Outreach outreach, Secret secret, BiConsumer<List<String>, String> onEnded) {
        this.loop = loop;
        this.outreach = outreach;
        this.secret = secret;
        this.onEnded = onEnded;
    }

    /** {@code done} runs when the adapter has returned, after {@code failed} if it has thrown. */
    void start(ProxyLauncher launcher, ProxyRequest request, Consumer<LaunchException> failed, Runnable done) {
        running++;
        Runnable returned = () -> {
            running--;
            done.run();
        };
        loop.offload(
                () -> {
                    launcher.start(request, this);
                    return returned;
                },
                Runnable::run,
                error -> {
                    failed.accept(error);
                    returned.run();
                });
    }

    @Override
    public void run(StartCommand command) {
        if (!dismissed) {
            outreach.run(command, secret(), process -> started(new Started(command, process)), words -> {
                running--;
                onEnded.accept(command.hosts(), words);
            });
        }
    }

    private void started(Started started) {
        running++;
        all.add(started);
        if (dismissed) {
            signal(started, Signals.TERM);
        }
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
        for (Started started : all) {
            if (started.command.hosts().contains(host)) {
                return started.process.said();
            }
        }
        return "";
    }

    /** Runs no more commands, and signals those that serve any such host. */
    void dismiss(Predicate<String> hosts, int signal) {
        dismissed = true;
        for (Started started : all) {
            if (started.command.hosts().stream().anyMatch(hosts)) {
                signal(started, signal);
            }
        }
    }

    private static void signal(Started started, int signal) {
        if (started.command.killable()) { // Otherwise that would end the user's whole job.
            started.process.signal(signal);
        }
    }

    void close() {
        for (Runnable closer; (closer = closers.poll()) != null; ) {
            closer.run();
        }
    }
}
