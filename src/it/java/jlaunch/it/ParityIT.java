package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The product's promise: a rank sees the same under every manager as in a manual run. The differences allowed are read
 * from the tables of docs/environment.md, so that page cannot fall behind.
 */
class ParityIT {
    private static final List<String> RANKS = List.of("0", "1", "2");

    private static Predicate<String> setForRank;
    private static Predicate<String> ofTheNode;
    private static Predicate<String> ofTheScheduler;
    private static Map<String, Map<String, String>> manual;

    @BeforeAll
    static void runByHand() throws IOException {
        String page = Files.readString(Machine.REPOSITORY.resolve("docs/environment.md"));
        setForRank = listed(page, "Set for each rank");
        ofTheNode = listed(page, "Kept from the node");
        ofTheScheduler = listed(page, "Set by the scheduler");
        manual = dumps(Site.headNode());
    }

    /** Matches the variables in the table under a heading. */
    private static Predicate<String> listed(String page, String heading) {
        String table = page.lines()
                .dropWhile(line -> !line.endsWith("# " + heading))
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .collect(Collectors.joining());
        return Pattern.compile(Pattern.compile("`([A-Z_*][A-Za-z0-9_*]*)`")
                        .matcher(table)
                        .results()
                        .map(name -> name.group(1).replace("*", ".*"))
                        .collect(Collectors.joining("|", "variable (", ")")))
                .asMatchPredicate();
    }

    /** By process ("direct" or a rank), what it saw. */
    private static Map<String, Map<String, String>> dumps(Shell shell) {
        Map<String, Map<String, String>> dumps = new TreeMap<>();
        String script = "\"$RESOURCES/parity/job\" " + Stage.compile("parity/dump.c");
        for (String line : shell.run(script).succeededQuietly().lines()) {
            List<String> parts = Splitter.onPattern("[:=]").limit(3).splitToList(line);
            String earlier =
                    dumps.computeIfAbsent(parts.get(0), _ -> new TreeMap<>()).put(parts.get(1), parts.get(2));
            assertThat(earlier).as("a second %s", line).isNull();
        }
        assertThat(dumps).containsOnlyKeys("direct", "0", "1", "2");
        return dumps;
    }

    private static void assertSame(
            String what, Map<String, String> rank, Map<String, String> model, Predicate<String> mayDiffer) {
        var difference = Maps.difference(
                Maps.filterKeys(rank, mayDiffer.negate()::test), Maps.filterKeys(model, mayDiffer.negate()::test));
        assertThat(difference.areEqual()).as("%s: %s", what, difference).isTrue();
    }

    private static void assertRanksMatchTheirCaller(Map<String, Map<String, String>> dumps) {
        for (String rank : RANKS) {
            Map<String, String> seen = dumps.get(rank);
            assertThat(seen)
                    .containsEntry("variable PMI_RANK", rank)
                    .containsEntry("variable PMI_SIZE", "3")
                    .containsKeys("variable MPI_LOCALRANKID", "variable MPI_LOCALNRANKS")
                    .doesNotContainKeys("variable PMI_STALE", "variable PMIX_STALE");
            assertSame(
                    "rank " + rank + " (left) and a plain child of its script",
                    seen,
                    dumps.get("direct"),
                    setForRank.or(ofTheNode));
        }
    }

    @Test
    void byHandARankSeesWhatAPlainChildOfTheScriptSees() {
        assertThat(manual.get("direct"))
                .containsEntry("limit NOFILE", "777")
                .containsEntry("process umask", "027")
                .containsKeys("variable BASH_FUNC_greet%%", "variable BIG_20", "variable ALL_BYTES", "signal 13");
        assertRanksMatchTheirCaller(manual);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "FORK")
    void everyRankSeesWhatItWouldInAManualRun(Site site) {
        Map<String, Map<String, String>> dumps = dumps(site);
        assertRanksMatchTheirCaller(dumps);
        for (int rank = 0; rank < RANKS.size(); rank++) {
            Map<String, String> seen = dumps.get(RANKS.get(rank));
            String node = MiniCluster.NODES.get(rank);
            assertThat(seen).containsEntry("variable HOSTNAME", node);
            assertSame(
                    "the rank on " + node + " (left) and a manual run",
                    seen,
                    manual.get("0"),
                    setForRank.or(ofTheNode).or(ofTheScheduler).or(name -> name.startsWith("variable HYDRA_")));
        }
    }
}
