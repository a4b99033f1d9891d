package jlaunch.core.map;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jlaunch.platform.io.Threads;

/**
 * Looks host names up side by side, and briefly: a name that only ssh's configuration knows can keep a resolver busy for
 * twenty seconds. Two names of one machine that slip through are noticed when their proxies report.
 */
final class NameLookup {
    private static final int MILLIS = 250;
    private static final int THREADS = 4;
    private static final int MOST_NAMES = 1024;

    private final Map<String, Optional<InetAddress>> answers = new ConcurrentHashMap<>();

    boolean hasAsked(String name) {
        return answers.containsKey(name);
    }

    /** Blocks only for names that it has not been asked before. Any thread may call it. */
    Map<String, InetAddress> addresses(Collection<String> names) {
        Map<String, InetAddress> fresh =
                ask(names.stream().filter(name -> !hasAsked(name)).toList());
        Map<String, InetAddress> found = new HashMap<>();
        for (String name : names) {
            answers.computeIfAbsent(name, _ -> Optional.ofNullable(fresh.get(name)))
                    .ifPresent(address -> found.put(name, address));
        }
        return found;
    }

    private static Map<String, InetAddress> ask(List<String> names) {
        Queue<String> pending =
                new ConcurrentLinkedQueue<>(names.stream().limit(MOST_NAMES).toList());
        CountDownLatch done = new CountDownLatch(pending.size());
        Map<String, InetAddress> found = new ConcurrentHashMap<>();
        for (int i = 0; i < Math.min(THREADS, names.size()); i++) {
            Threads.start("look-up", () -> {
                for (String name; (name = pending.poll()) != null; done.countDown()) {
                    try {
                        found.put(name, InetAddress.getAllByName(name)[0]);
                    } catch (UnknownHostException e) {
                        // Left to the launcher, which may know the name, and has better words if it does not.
                    }
                }
            });
        }
        if (!Uninterruptibles.awaitUninterruptibly(done, MILLIS, TimeUnit.MILLISECONDS)) {
            pending.clear();
        }
        return new HashMap<>(found);
    }
}
