package jlaunch.core.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class ParameterFileTest {
    @Test
    void blanksCommentsLineEndsAndSectionsMakeNoDifference() {
        String text =
                "# pml = cm\r\n\r\n\tpml\t=\t^ucx  # not here\r\n[AMD]\n; A=1\nUCX_TLS=rc\n-x A=1 --mca btl self\nstray";

        assertThat(ParameterFile.parse(text)).isEqualTo(Map.of("pml", "^ucx", "UCX_TLS", "rc", "btl", "self"));
    }

    @Property(seed = "7")
    void anyTextGivesOnlyTrimmedValuesWithoutComments(
            @ForAll @Chars({'a', '=', '#', ' ', '\n', '\r', '-'}) String text) {
        assertThat(ParameterFile.parse(text))
                .allSatisfy((name, value) -> assertThat(name + "=" + value)
                        .doesNotContain("#")
                        .isEqualTo(name.strip() + "=" + value.strip()));
    }
}
