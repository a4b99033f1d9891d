package jlaunch.core.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import jlaunch.core.cli.PeerSettings.Kind;
import jlaunch.core.cli.PeerSettings.Row;
import jlaunch.core.plan.LaunchRequest;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerTableTest {
    @Test
    void anOptionIsInTheOptionTableExactlyIfItsRowSaysThatItIsRead() {
        for (Row row : PeerSettings.rows()) {
            for (String name : row.names()) {
                if (name.startsWith("-")) {
                    assertThat(Option.named(name.replaceAll("^-+|=.*", "")).isPresent())
                            .as(name)
                            .isEqualTo(row.kind() == Kind.READ);
                }
            }
        }
    }

    @Test
    void whatARowStandsForAreOptions() {
        for (Row row : PeerSettings.rows()) {
            if (row.kind() == Kind.AS && !row.note().matches("--(display|runtime-options) %")) {
                assertThat(CommandLine.options(ShellWords.split(row.note()), false))
                        .as(row.note())
                        .isNotEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMPI_MCA_rmaps_base_mapping_policy    | node   | -map-by node
            PRTE_MCA_rmaps_default_mapping_policy | node   | -map-by node
            OMPI_MCA_rmaps_base_n_pernode         | 3      | -ppn 3
            OMPI_MCA_rmaps_base_n_pernode         | 0      | -l
            PRTE_MCA_prte_default_dash_host       | a,b    | -hosts a,b
            OMPI_MCA_orte_default_dash_host       | a,b    | -hosts a,b
            OMPI_MCA_orte_tag_output              | true   | --tag-output
            OMPI_MCA_orte_tag_output              | false  | -l
            OMPI_MCA_mca_base_env_list            | A=1;B=2| -x A=1 -x B=2
            HYDRA_ENV                             | none   | -genvnone
            I_MPI_HYDRA_HOSTS_GROUP               | n[1-2] | -hosts n1,n2
            I_MPI_MPIEXEC_TIMEOUT                 | 7      | --timeout 7
            I_MPI_GTOOL                           | off    | -l
            """)
    void aVariableDoesWhatItsOptionDoes(String name, String value, String options) {
        LaunchRequest request = Typed.request("-l a", Map.of(name, value));

        assertThat(request)
                .usingRecursiveComparison()
                .ignoringFields("caller")
                .isEqualTo(Typed.request("-l " + options + " a"));
    }

    @Test
    void theCommandLineWinsOverAParameter() {
        assertThat(Typed.request("-ppn 2 --mca rmaps_base_n_pernode 3 a").map().perNode())
                .isEqualTo(2);
    }

    @Test
    void aRefusedVariableIsNamed() {
        assertThatThrownBy(() -> Typed.request("a", Map.of("I_MPI_OFFLOAD_DEVICES", "0")))
                .hasMessage("I_MPI_OFFLOAD_DEVICES is not supported: use -gpus-per-proc");
    }

    @Property(seed = "15", tries = 200)
    void everyFormOfATimeReadsAlike(@ForAll @IntRange(max = 999_999) int time) {
        int days = time / 86_400;
        int hours = time / 3600;
        int minutes = time / 60 % 60;
        int seconds = time % 60;
        for (String text : List.of(
                " " + time,
                time + "S",
                "%dm%ds".formatted(time / 60, seconds),
                "%d:%02d".formatted(time / 60, seconds),
                "%02d:%02d:%02d".formatted(hours, minutes, seconds),
                "%d-%02d:%02d:%02d".formatted(days, hours % 24, minutes, seconds),
                "%dd%dh%dm%ds".formatted(days, hours % 24, minutes, seconds))) {
            assertThat(Durations.seconds(text, 0, 999_999)).as(text).isEqualTo(time);
        }
    }

    @ParameterizedTest
    @CsvSource({"''", "m", "1m1h", "1h30", "1.5h", "-5", "1:2:3:4", "1-2:3", "1::3", "99999999999999999999", "2 m"})
    void whatIsNoTimeIsRefused(String text) {
        assertThatThrownBy(() -> Durations.seconds(text, 0, 999_999)).hasMessageContaining("must be a time");
    }
}
