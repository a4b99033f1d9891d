package jlaunch.core.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class TaskLinesTest {
    @Property(seed = "1", tries = 50)
    void aLineReadsAsItWouldAloneWhateverCameBefore(@ForAll("lines") List<String> lines) {
        TaskLines shared = reader("");
        for (String line : lines) {
            LaunchRequest together = shared.read(ShellWords.command(line));
            LaunchRequest alone = reader("").read(ShellWords.command(line));

            assertThat(together.apps()).isEqualTo(alone.apps());
            assertThat(together.map()).isEqualTo(alone.map());
            assertThat(together.stdinRank()).isEqualTo(alone.stdinRank());
        }
    }

    @Provide
    Arbitrary<List<String>> lines() {
        return Combinators.combine(
                        Arbitraries.of("", "A=1 ", "-n 2 ", "-n 2 -wdir x ", "-- "),
                        Arbitraries.of("a", "b"),
                        Arbitraries.of("", " a", " -n 3", " : -n 2 c", " <in"))
                .as((options, program, rest) -> options + program + rest)
                .list()
                .ofMaxSize(30);
    }

    @Test
    void aLinesVariablesBeatTheRunsAndMustComeFirst() {
        TaskLines lines = reader("-genv A run -genv B run");

        assertThat(lines.read(ShellWords.command("A=x=y a : b")).apps())
                .hasSize(2)
                .allSatisfy(app -> assertThat(app.variables()).isEqualTo(Map.of("A", "x=y", "B", "run")));
        assertThatThrownBy(() -> lines.read(ShellWords.command("-n 2 A=1 a")))
                .hasMessageContaining("a variable must start the line");
    }

    private static TaskLines reader(String options) {
        LaunchRequest any = Typed.request("true");
        Options run = CommandLine.parse(ShellWords.split(options), any.caller().environment())
                .global();
        return new TaskLines(run, any.caller(), Site.NONE);
    }
}
