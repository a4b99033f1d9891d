package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Which server a job gets: the one that has its library, kept from earlier jobs. libpmix keeps a little of every job,
 * so a server that has had its share takes no new ones and ends with its last. No I/O.
 *
 * @param <S> a server
 */
final class ServerPool<S> {
    static final int JOBS_PER_SERVER = 250;
    static final int MOST_IDLE = 3;

    private final BiFunction<Libpmix, Consumer<PmixServer.Loss>, S> starter;
    private final Predicate<S> isIdle;
    private final Consumer<S> stopper;

    /** Those that take new jobs, by their library's key, the one least recently used first. */
    private final SequencedMap<String, Entry> open = new LinkedHashMap<>();

    private final Set<String> tooOld = new HashSet<>();

    private final class Entry {
        final S server;
        int jobs;

        Entry(Libpmix library) {
            server = starter.apply(library, loss -> {
                open.remove(library.key(), this);
                if (loss.tooOld()) {
                    tooOld.add(library.key());
                }
            });
        }
    }

    /** {@code starter} starts a server that reports its loss later, if ever. */
    ServerPool(BiFunction<Libpmix, Consumer<PmixServer.Loss>, S> starter, Predicate<S> isIdle, Consumer<S> stopper) {
        this.starter = starter;
        this.isIdle = isIdle;
        this.stopper = stopper;
    }

    /** Whether a server has found the library too old, so that starting another is a waste. */
    boolean isTooOld(Libpmix library) {
        return tooOld.contains(library.key());
    }

    /** Has a server ready for a job that is about to ask. */
    void warmUp(Libpmix library) {
        if (!isTooOld(library) && !open.containsKey(library.key())) {
            open.put(library.key(), new Entry(library));
            trim();
        }
    }

    /** A server for one more job. A job that is to be {@code alone} gets one that no other has had or will have. */
    S take(Libpmix library, boolean alone) {
        Entry entry = open.get(library.key());
        if (alone && entry != null && entry.jobs > 0) {
            return new Entry(library).server;
        }
        open.remove(library.key());
        entry = entry == null ? new Entry(library) : entry;
        if (++entry.jobs < JOBS_PER_SERVER && !alone) {
            open.put(library.key(), entry);
        }
        return entry.server;
    }

    /** Gives a server no more jobs. */
    void retire(S server) {
        open.values().removeIf(entry -> entry.server.equals(server));
    }

    /** A job has left the server. */
    void release(S server) {
        for (Entry entry : open.values()) {
            if (entry.server.equals(server)) {
                trim();
                return;
            }
        }
        if (isIdle.test(server)) {
            stopper.accept(server);
        }
    }

    private void trim() {
        List<S> idle = new ArrayList<>();
        for (Entry entry : open.values()) {
            if (isIdle.test(entry.server)) {
                idle.add(entry.server);
            }
        }
        for (S server : idle.subList(0, Math.max(0, idle.size() - MOST_IDLE))) {
            retire(server);
            stopper.accept(server);
        }
    }
}
