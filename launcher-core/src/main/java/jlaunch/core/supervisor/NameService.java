package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.control.protocol.Call;
import jlaunch.platform.io.EventLoop;

/** The names that a job's ranks have published, for {@code MPI_Publish_name} and for Open MPI's connect and accept. */
final class NameService {
    private static final long MOST_BYTES = 16 << 20;

    private final EventLoop loop;
    private final Map<String, Call.Publish> published = new HashMap<>();
    private final Map<String, List<Consumer<Call.Result>>> waiting = new HashMap<>();
    private long bytes;

    NameService(EventLoop loop) {
        this.loop = loop;
    }

    Call.Result publish(Call.Publish entry) {
        if (bytes + size(entry) > MOST_BYTES || published.putIfAbsent(entry.name(), entry) != null) {
            return Call.Result.REFUSED;
        }
        bytes += size(entry);
        List<Consumer<Call.Result>> waiters = waiting.getOrDefault(entry.name(), List.of());
        while (!waiters.isEmpty() && published.containsKey(entry.name())) {
            waiters.removeFirst().accept(take(entry));
        }
        waiting.remove(entry.name(), List.of());
        return Call.Result.DONE;
    }

    void lookUp(Call.Lookup lookup, Consumer<Call.Result> answer) {
        Call.Publish entry = published.get(lookup.name());
        if (entry != null || lookup.waitSeconds() == 0) {
            answer.accept(entry == null ? Call.Result.REFUSED : take(entry));
            return;
        }
        List<Consumer<Call.Result>> waiters = waiting.computeIfAbsent(lookup.name(), _ -> new ArrayList<>());
        waiters.add(answer);
        loop.after(lookup.waitSeconds() * 1000L, () -> {
            if (waiters.remove(answer)) {
                answer.accept(Call.Result.REFUSED);
            }
        });
    }

    Call.Result unpublish(String name) {
        Call.Publish entry = published.remove(name);
        bytes -= entry == null ? 0 : size(entry);
        return entry == null ? Call.Result.REFUSED : Call.Result.DONE;
    }

    private Call.Result take(Call.Publish entry) {
        if (entry.once()) {
            unpublish(entry.name());
        }
        return new Call.Result(true, entry.value());
    }

    private static long size(Call.Publish entry) {
        return 100L + entry.name().length() + entry.value().length;
    }
}
