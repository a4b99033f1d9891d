package jlaunch.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.nio.file.Files;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzCorpusTest {
    @ParameterizedTest
    @EnumSource
    void everySeedAndFindingIsReadOrRefused(FuzzTarget target) {
        File[] inputs = new File("src/test/resources/fuzz", target.name().toLowerCase(Locale.ROOT)).listFiles();
        assertThat(inputs).isNotEmpty();
        for (File input : inputs) {
            assertThatCode(() -> target.run(Files.readAllBytes(input.toPath())))
                    .as("%s", input)
                    .doesNotThrowAnyException();
        }
    }
}
