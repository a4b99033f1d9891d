package jlaunch.it.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jlaunch.it.LocalShell;
import jlaunch.it.Machine;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Stage;
import jlaunch.it.dropin.Lines.Case;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs made-up command lines under each real launcher and under jlaunch in its place, and compares the count, hosts,
 * order, directory and variables of the ranks. Only a row of docs/migration.md excuses a difference. More lines:
 * {@code -Ddifferential.lines=300 -Ddifferential.seed=2}.
 */
class DifferentialIT {
    private static final int LINES = Integer.getInteger("differential.lines", 20);
    private static final long SEED = Long.getLong("differential.seed", 1);

    @ParameterizedTest
    @EnumSource(names = {"MPICH_5", "INTEL_MPI", "OPEN_MPI_4", "OPEN_MPI_5"})
    void aLineDoesWhatItDoesUnderItsOwnLauncher(MpiLibrary library) throws IOException {
        Random random = new Random(31 * SEED + library.name().hashCode());
        List<Case> cases =
                Stream.generate(() -> Lines.next(library, random)).limit(LINES).toList();
        String script = String.join("\n", cases.stream().map(Case::text).toList()) + "\n";
        List<String> results = new LocalShell()
                .run(
                        "$RESOURCES/dropin/compare " + library + " " + library.launcher() + " " + Stage.save(script),
                        Duration.ofSeconds(15L * LINES))
                .succeededQuietly()
                .lines();

        assertThat(results).hasSize(2 * LINES);
        List<String> deliberate = deliberateDifferences();
        List<String> differences = new ArrayList<>();
        int ranAlike = 0;
        for (int i = 0; i < LINES; i++) {
            String theirs = results.get(2 * i);
            String ours = results.get(2 * i + 1);
            ranAlike += theirs.equals(ours) ? 1 : 0;
            boolean alike = theirs.equals(ours) || (theirs.startsWith("refused") && ours.startsWith("refused"));
            boolean excused = !Collections.disjoint(cases.get(i).traits(), deliberate)
                    || (theirs.startsWith("refused")
                            && !Collections.disjoint(cases.get(i).leniencies(), deliberate));
            if (!alike && !excused) {
                differences.add("\n" + cases.get(i).text() + "\n  theirs: " + theirs + "\n  ours:   " + ours);
            }
        }
        System.out.println(library + ": " + ranAlike + " of " + LINES + " lines ran alike");
        assertThat(differences).isEmpty();
        assertThat(ranAlike).as("lines that ran alike").isGreaterThan(LINES / 3);
    }

    /** The first cells of the table. */
    private static List<String> deliberateDifferences() throws IOException {
        return Files.readAllLines(Machine.REPOSITORY.resolve("docs/migration.md")).stream()
                .dropWhile(line -> !line.equals("## Deliberate differences"))
                .filter(line -> line.startsWith("| "))
                .map(line -> line.substring(2, line.indexOf(" |", 1)))
                .toList();
    }
}
