package jlaunch.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.LocalShell;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged manual page and completion, in the programs that read them. */
class HelpIT {
    private final Shell shell = Packages.in(new LocalShell());

    @Test
    void theManualPageRendersWithoutAWarning() {
        Result result = shell.run("MANWIDTH=80 man --warnings=w -l \"$tree/share/man/man1/jlaunch.1\"");

        assertThat(result.succeededQuietly().stdout())
                .contains("-n, -np, -c N", "--explain[=json]", "Or set I_MPI_PERHOST", "EXIT STATUS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh"})
    void tabCompletesOptionsValuesTheProgramAndItsArguments(String name) {
        Result result = shell.run("""
                mkdir results; touch machines report; install /dev/null solver
                "$RESOURCES/install/press-tab" %s "$tree" 'jlaunch --expl' 'jlaunch -f mach' 'jlaunch -wdir re' \\
                  'jlaunch -hosts a:2 -genv A b -print-r' 'jlaunch --oversubscribe -n 2 sha256s' 'jlaunch ./sol' \\
                  'jlaunch -n 2 ./solver rep' 'jlaunch ./solver --expl'
                """.formatted(name));

        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "jlaunch --explain",
                        "jlaunch -f machines",
                        "jlaunch -wdir results/",
                        "jlaunch -hosts a:2 -genv A b -print-rank-map",
                        "jlaunch --oversubscribe -n 2 sha256sum",
                        "jlaunch ./solver",
                        "jlaunch -n 2 ./solver report",
                        "jlaunch ./solver --expl");
    }

    @Test
    void anUnknownFormatIsRefused() {
        assertThat(shell.run("jlaunch --help=pdf"))
                .isEqualTo(new Result(
                        2, "", "jlaunch: --help: the formats are markdown, man, bash, zsh and others, not 'pdf'\n"));
    }
}
