package jlaunch.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jlaunch.it.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Maven commands, as a newcomer types them: in a fresh copy, with no JAVA_HOME and the system's Java. */
class BuildIT {
    private static final Pattern COMMAND = Pattern.compile("(?m)(?:`|^(?:\\$ )?)((?:\\w+=\\S+ )*mvn [^`\\n]+)");

    @Test
    void everyMavenCommandOfTheManualWorksInAFreshCopy(@TempDir Path copy) throws IOException {
        Set<String> commands = commands();
        assertThat(commands).contains("mvn -q -DskipTests package");
        inCopy(copy, "tar -C \"$2\" --exclude=.git --exclude=target -c . | tar -x");
        commands.forEach(command -> inCopy(copy, command));
        assertThat(inCopy(copy, "ls target/*.tar.gz target/*.deb >&2; target/jlaunch/bin/jlaunch -n 2 echo built"))
                .isEqualTo("built\nbuilt\n");
    }

    private static Set<String> commands() throws IOException {
        Set<String> commands = new TreeSet<>();
        try (Stream<Path> docs = Files.list(Machine.REPOSITORY.resolve("docs"))) {
            for (Path page : Stream.concat(docs, Stream.of(Machine.REPOSITORY.resolve("README.md")))
                    .filter(Files::isRegularFile)
                    .toList()) {
                COMMAND.matcher(Files.readString(page)).results().forEach(found -> commands.add(found.group(1)));
            }
        }
        return commands;
    }

    private static String inCopy(Path copy, String command) {
        return Machine.run(
                        "bash",
                        "-ec",
                        "cd \"$1\"; PATH=/usr/bin:/bin:$PATH; unset JAVA_HOME MAVEN_OPTS JLAUNCH_TREE_ONLY; " + command,
                        "build",
                        copy.toString(),
                        Machine.REPOSITORY.toString())
                .succeeded()
                .stdout();
    }
}
