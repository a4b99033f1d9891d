package jlaunch.core.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.core.plan.LaunchRequest;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @Test
    void eachProgramHasItsOwnOptionsOverTheGlobalOnes() {
        List<App> apps = Typed.request(
                        "-env A 1 -genv A 0 -wdir sub a -n 5 : -genv B=x=y -envnone -x HOME b '' : -envlist P,Q -- -c",
                        Map.of("HOME", "/h"))
                .apps();

        assertThat(apps).map(App::arguments).containsExactly(List.of("a", "-n", "5"), List.of("b", ""), List.of("-c"));
        assertThat(apps).map(App::directory).containsExactly("/work/sub", "/work", "/work");
        assertThat(apps)
                .map(App::variables)
                .containsExactly(
                        Map.of("A", "1", "B", "x=y"),
                        Map.of("A", "0", "B", "x=y", "HOME", "/h"),
                        Map.of("A", "0", "B", "x=y"));
        assertThat(apps).map(app -> app.inheritOnly().orElse(null)).containsExactly(null, List.of(), List.of("P", "Q"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 4 -perhost 2 a                           | -n 4 -ppn 2 a
            --np=4 -N 2 --oversubscribe a                | -n 4 -ppn 2 a
            --map-by ppr:2:node:OVERSUBSCRIBE -c 4 a     | -n 4 -ppn 2 a
            --map-by NODE --allow-run-as-root a          | -rr a
            --mca btl self -x A=1 a                      | -genv OMPI_MCA_btl self -genv A 1 a
            -H m,n:2 --wd /x a                           | -host m,n:2 -wdir /x a
            -H m -H n a :                                | -host m,n a
            --prefix /p a                                | -genv PATH /p/bin -genv LD_LIBRARY_PATH /p/lib:/p/lib64 a
            --output tag,timestamp --display map a       | --tag-output -prepend-timestamp -print-rank-map a
            --map-by socket:pe=2,OVERSUBSCRIBE a         | -map-by socket:PE=2 a
            --timeout 1h30m --grace 1-00:01:02 a         | --timeout 5400 --grace 86462 a
            --bind-to none -prepend-rank -s all a        | -bind-to NONE -l -stdin all a
            """)
    void otherLaunchersSpellingsMeanTheSame(String theirs, String ours) {
        assertThat(Typed.request(theirs)).usingRecursiveComparison().isEqualTo(Typed.request(ours));
    }

    @Test
    void variablesStandInForOptionsAlsoThroughGenv() {
        LaunchRequest request = Typed.request(
                "-genv I_MPI_PIN_DOMAIN omp a",
                Map.of("I_MPI_PERHOST", "3", "OMP_NUM_THREADS", "4", "MPIEXEC_TIMEOUT", "9"));

        assertThat(request.map().perNode()).isEqualTo(3);
        assertThat(request.binding().cpus().bindTo()).isEqualTo("domain:omp");
        assertThat(request.supervision().timeoutMillis()).isEqualTo(9000);
        assertThat(Typed.request("-ppn 2 a", Map.of("I_MPI_PERHOST", "3")).map().perNode())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -hostfle f a           | there is no option '-hostfle'; the nearest is -hostfile
            --xterm 0 a            | --xterm is not supported
            --cpus-per-task=4 a    | --cpus-per-task is not supported: it is srun's; use --cpus-per-rank
            -n 4 -c 2 a            | for srun's -c use --cpus-per-rank
            --display cpus a       | --display 'cpus' is not supported
            --mca orte_xterm 0 a   | OMPI_MCA_orte_xterm is not supported
            --timeout 5x a         | --timeout: the value must be a time
            -n 2000000000 a        | -n: the value must be a whole number from 1 to 16777216, not '2000000000'
            -np two a              | -np: the value must be a whole number
            -n                     | -n must be followed by N
            -genv A -n 2 a : : b   | a program is missing
            a : -n 2               | -n is not followed by a program
            -n 2                   | no program was given
            -l=yes a               | -l takes no value
            -hosts -oProxy a       | -hosts: '-oProxy' is not a host name
            -hosts a -f f a        | not both
            -prepend-pattern %z a  | has a % that is not
            """)
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> Typed.request(line)).hasMessageContaining(message);
    }

    @Test
    void aConfigFileHasAProgramALineAndItsErrorsHaveTheirLine(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("c"), "\uFEFF# two\r\n-genv A 1\r\n\r\n-n 2\ta 'x y' # note\r\nb");

        assertThat(Typed.request("-configfile " + file))
                .usingRecursiveComparison()
                .isEqualTo(Typed.request("-genv A 1 -n 2 a 'x y' : b"));
        Files.writeString(file, "a\n-n 2 b > out\n");
        assertThatThrownBy(() -> Typed.request("--app " + file))
                .hasMessageStartingWith(file + ":2: no shell reads this line");
    }

    @Property(seed = "12")
    void quotedWordsSplitBack(@ForAll List<@CharRange(from = '\t', to = '~') String> words) {
        assertThat(ShellWords.split(Words.forShell(words))).isEqualTo(words);
    }

    @Test
    void noSpellingBelongsToTwoOptions() {
        assertThat(Arrays.stream(Option.values())
                        .flatMap(option -> option.spellings().stream())
                        .map(name -> name.replaceFirst("^-+", "")))
                .doesNotHaveDuplicates();
    }
}
