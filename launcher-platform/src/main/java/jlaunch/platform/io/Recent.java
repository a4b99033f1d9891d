package jlaunch.platform.io;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;

/** The last few results of work that may be asked for again. Any thread may use it. */
public final class Recent<T> {
    private final Deque<T> newestFirst = new ArrayDeque<>();
    private final int most;

    public Recent(int most) {
        this.most = most;
    }

    /** The newest that passes a test, which must not block. */
    public synchronized Optional<T> find(Predicate<T> test) {
        for (T known : newestFirst) {
            if (test.test(known)) {
                return Optional.of(known);
            }
        }
        return Optional.empty();
    }

    public synchronized void add(T result) {
        newestFirst.addFirst(result);
        if (newestFirst.size() > most) {
            newestFirst.removeLast();
        }
    }

    public synchronized void forget(Predicate<T> test) {
        newestFirst.removeIf(test);
    }
}
