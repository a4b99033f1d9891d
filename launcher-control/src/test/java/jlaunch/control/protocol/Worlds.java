package jlaunch.control.protocol;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jlaunch.api.Environment;
import jlaunch.control.binding.BindingSpec;
import jlaunch.platform.linux.Limit;

/** Worlds for tests, launched from the host "head". */
public final class Worlds {
    private Worlds() {}

    /** So many ranks on each of the nodes 0, 1 and so on. */
    public static WorldSpec of(int... ranks) {
        return of(Map.of(), false, ranks);
    }

    public static WorldSpec of(Map<String, String> environment, boolean scheduled, int... ranks) {
        RankMap.Builder builder = new RankMap.Builder();
        List<Integer> nodes = IntStream.range(0, ranks.length).boxed().toList();
        nodes.forEach(node -> builder.add(node, ranks[node]));
        RankMap map = builder.build();
        return new WorldSpec(
                0,
                "kvs",
                nodes,
                nodes.stream().map(node -> "n" + node).toList(),
                map,
                List.of(new App(map.size(), List.of("app"), "/", List.of(), Map.of(), Optional.empty())),
                new Caller(Environment.of(environment), "head", "/", 0, Collections.nCopies(Limit.values().length, 0L)),
                List.of("SCHED_NODE*"),
                scheduled,
                BindingSpec.NONE,
                Map.of("PMI_process_mapping", map.pmiMapping(false).orElseThrow()),
                40,
                Optional.empty(),
                WorldSpec.Pmix.NONE,
                new WorldSpec.Streams(0, false, 1 << 16, true, false, true));
    }
}
