package jlaunch.core.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.control.protocol.Fabric;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteYamlTest {
    /** Version 0.1.0 read this. It uses every key of format 1, which every later release must still read. */
    private static final String FORMAT_1 = released();

    private static String released() {
        try {
            return Resources.toString(SiteYamlTest.class.getResource("/released/site.yaml"), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Site parse(String text) {
        return SiteYaml.parse(new TextFile("s.yaml", text), Site.NONE);
    }

    @Test
    void formatOneIsReadWithEveryValueAsWritten() {
        Site site = parse(FORMAT_1);

        assertThat(site.launcher()).contains("ssh");
        assertThat(site.controlInterface()).contains("eth0");
        assertThat(site.rules().getFirst().fabrics()).contains(List.of(Fabric.INFINIBAND, Fabric.TCP));
        assertThat(site.rules().getFirst().env()).isEqualTo(Map.of("A", "no", "B", "010"));
        Site.Rule rule = site.rules().getLast();
        assertThat(rule.origin()).isEqualTo("s.yaml:12: they abort");
        assertThat(Stream.of("n12", "n13", "N16.example.org", "login").filter(rule::covers))
                .containsExactly("n13", "N16.example.org", "login");
        assertThat(rule.use()).contains(List.of("*:2"));
        assertThat(rule.nodeEnv()).isEqualTo(Map.of("C", "1:2"));
    }

    @Test
    void lineEndsAndTheSpellingOfKeysMakeNoDifference() {
        String saved = "\uFEFF" + FORMAT_1.replace("control-i", "Control_I").replace("\n", " \r\n");

        assertThat(parse(saved)).isEqualTo(parse(FORMAT_1));
        assertThat(parse("# nothing yet\n").rules()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            launcher: ssh;fabrcs: tcp      | s.yaml:2: unknown key 'fabrcs'; the nearest is 'fabrics'
            rules:;- host: n1              | s.yaml:2: unknown key 'host'; the nearest is 'hosts'
            future: 1;version: 2           | s.yaml:2: this is format version 2
            fabrics: tcp;Fabrics: ib       | s.yaml:2: 'fabrics' is given twice
            fabrics: [myrinet]             | s.yaml:1: 'myrinet' is not a fabric
            fabrics:                       | s.yaml:1: 'fabrics' is empty
            launcher:ssh                   | s.yaml:1: a site file takes lines of the form 'key: value'
            launcher: [a, b]               | s.yaml:1: 'launcher' takes a single value
            ports:;\tuse: ib0              | s.yaml:2: not valid YAML: it has a tab
            ports: {use: "mlx5_0:x"}       | s.yaml:1: a port's number must be
            groups: {a: n[1-4]}            | in quotes
            groups:;  a: n[1-4             | s.yaml:2: cannot read the host list
            groups: {a: n1};rules: {group: b} | s.yaml:2: there is no group 'b'; the nearest is 'a'
            env: {A=B: 1}                  | s.yaml:1: 'A=B' is not a variable's name
            rules: &r [*r]                 | takes lines of the form
            launcher: !!java.io.File x     | s.yaml:1: not valid YAML
            """)
    void aMistakeIsNamedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> parse(text.replace(';', '\n')))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theNamedFileIsReadAfterTheUsersAndSeesItsGroups(@TempDir Path home) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve(".config/jlaunch")).resolve("site.yaml"), FORMAT_1);
        Path named = Files.writeString(home.resolve("job.yaml"), "launcher: fork\nrules: [{group: new}]");

        Site site = SiteFiles.load(Environment.of(Map.of("HOME", home.toString(), "JLAUNCH_CONFIG", named.toString())));

        assertThat(site.launcher()).contains("fork");
        assertThat(site.controlInterface()).contains("eth0");
        assertThat(site.rules().getLast().covers("n13")).isTrue();
    }

    @Test
    void everyShippedExampleIsValid() throws IOException {
        try (Stream<Path> examples = Files.list(Path.of("../src/dist/share/jlaunch/examples/site"))) {
            assertThat(examples.map(file -> SiteFiles.read(List.of(file.toString()))))
                    .hasSize(5)
                    .allSatisfy(site -> assertThat(site.rules()).isNotEmpty());
        }
    }

    @Property(seed = "44", tries = 2000)
    void aMangledFileIsReadOrRefusedWithItsName(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(FORMAT_1);
        String noise = "[]{}:,-#&*!|>'\"%?\\ \t\n\u0001ux9";
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
        }
        try {
            assertThat(parse(text.toString()).files()).containsExactly("s.yaml");
        } catch (LaunchException e) {
            assertThat(e).hasMessageStartingWith("s.yaml");
        }
    }
}
