package jlaunch.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import jlaunch.api.LaunchException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class SlurmCountsTest {
    @Property(seed = "1")
    void countsSurviveSlurmsNotation(@ForAll @Size(min = 1, max = 30) List<@IntRange(max = 999) Integer> runs) {
        StringJoiner text = new StringJoiner(",");
        List<Integer> counts = new ArrayList<>();
        for (int run : runs) {
            int count = run / 4;
            int times = 1 + run % 4;
            text.add(times == 1 ? "" + count : count + "(x" + times + ")");
            counts.addAll(Collections.nCopies(times, count));
        }
        assertThat(SlurmCounts.parse(text.toString(), counts.size())).isEqualTo(counts);
    }

    @Property(seed = "2", tries = 3000)
    void anyTextGivesOneCountANodeOrAClearError(
            @ForAll @Chars({'1', '2', '9', '(', 'x', ')', ',', '-'}) @StringLength(max = 12) String text) {
        try {
            assertThat(SlurmCounts.parse(text, 2)).hasSize(2).allMatch(count -> count >= 0);
        } catch (LaunchException e) {
            assertThat(e.reason()).containsAnyOf("must be a whole number", "the node list has 2");
        }
    }
}
