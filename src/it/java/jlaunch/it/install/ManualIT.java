package jlaunch.it.install;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jlaunch.it.LocalShell;
import jlaunch.it.Machine;
import jlaunch.it.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the product. docs/contributing.md has the convention for commands. */
class ManualIT {
    private static final Path README = Machine.REPOSITORY.resolve("README.md");
    private static final Path DOCS = Machine.REPOSITORY.resolve("docs");
    private static final String CHECKED = "(?ms)^```console checked\n(.*?)^```$";

    static Stream<Path> pagesWithCommands() {
        return pages().filter(page -> !find(CHECKED, read(page)).isEmpty());
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void commandsPrintWhatThePageShows(Path page) {
        String shown = String.join("", find(CHECKED, read(page)));
        // The script prints the transcript: each command, then its output. The last status survives the printing.
        String script = "exec 2>&1; show() { local status=$?; printf '$ %s\\n' \"$1\"; return $status; }\n"
                + find("(?m)^\\$ (.*)", shown).stream()
                        .map(command -> "show '" + command.replace("'", "'\\''") + "'\n" + command + "\n")
                        .collect(joining());
        Result result = page.equals(README)
                ? Machine.run("env", "-C", Machine.REPOSITORY.toString(), "bash", "-c", script)
                : new LocalShell().run("ln -s '" + Packages.DIRECTORY + "' target\n" + script);

        assertThat(result.stdout())
                .matches(Pattern.compile("\\.\\.\\.")
                        .splitAsStream(shown)
                        .map(Pattern::quote)
                        .collect(joining(".*")));
    }

    @Test
    void theCommandReferenceIsTheOptionTable() {
        assertThat(read(DOCS.resolve("command-reference.md")))
                .as("renew it with: scripts/run --help=markdown >docs/command-reference.md")
                .isEqualTo(new LocalShell().run("jlaunch --help=markdown").stdout());
    }

    @Test
    void theOtherLaunchersPageIsTheirTable() {
        assertThat(read(DOCS.resolve("other-launchers.md")))
                .as("renew it with: scripts/run --help=others >docs/other-launchers.md")
                .isEqualTo(new LocalShell().run("jlaunch --help=others").stdout());
    }

    @Test
    void everyMessageUnderTroubleshootingIsInTheProduct() {
        String product = sources().map(ManualIT::read).collect(joining()).replaceAll("\"\\s+\\+ \"", "")
                + read(Machine.REPOSITORY.resolve("src/dist/bin/jlaunch"));
        String firstCells = String.join(" ", find("(?m)^\\| (`[^|]*)", read(DOCS.resolve("troubleshooting.md"))));

        assertThat(find("`(.*?)`", firstCells).stream().filter(message -> !product.contains(message)))
                .isEmpty();
        assertThat(firstCells).contains("did not call back");
    }

    @Test
    void everyClassUnderArchitectureExists() {
        List<String> classes = sources()
                .map(file -> file.getParent().getFileName() + "." + file.getFileName())
                .toList();

        assertThat(find("`([a-z]+\\.[A-Z]\\w+)`", read(DOCS.resolve("architecture.md"))))
                .map(name -> name + ".java")
                .isNotEmpty()
                .isSubsetOf(classes);
    }

    @Test
    void everyLinkLeadsToAFileAndTheReadmeListsEveryPage() {
        List<Path> linked = pages().flatMap(page -> find("]\\(([^):#]+)[)#]", read(page)).stream()
                        .map(target -> page.resolveSibling(target).normalize()))
                .distinct()
                .toList();

        assertThat(linked.stream().filter(Files::notExists)).isEmpty();
        assertThat(read(README))
                .contains(files(DOCS).map(page -> "(docs/" + page.getFileName()).toList());
    }

    private static Stream<Path> pages() {
        return Stream.concat(Stream.of(README), files(DOCS));
    }

    private static Stream<Path> sources() {
        return find("<module>(.*)</module>", read(Machine.REPOSITORY.resolve("pom.xml"))).stream()
                .map(module -> Machine.REPOSITORY.resolve(module).resolve("src/main/java"))
                .filter(Files::isDirectory)
                .flatMap(ManualIT::files);
    }

    private static Stream<Path> files(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first group of each match. */
    private static List<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
