package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Packages are layers: none may depend on one that depends on it, however indirectly. */
class PackageCyclesIT {
    private static final Pattern PACKAGE_OR_IMPORT =
            Pattern.compile("(?m)^(?:package|import|import static) (jlaunch(?:\\.[a-z]+)+)[.;]");

    @Test
    void noPackageDependsOnItself() throws IOException {
        MutableGraph<String> uses = GraphBuilder.directed().build();
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("jlaunch.root")))) {
            for (Path source : files.filter(file -> file.toString().matches(".*/src/main/java/jlaunch/.*\\.java"))
                    .toList()) {
                var packages = PACKAGE_OR_IMPORT
                        .matcher(Files.readString(source))
                        .results()
                        .map(match -> match.group(1))
                        .distinct()
                        .toList();
                packages.stream().skip(1).forEach(used -> uses.putEdge(packages.getFirst(), used));
            }
        }

        assertThat(uses.nodes()).hasSizeGreaterThan(20);
        assertThat(uses.edges())
                .filteredOn(edge -> Graphs.reachableNodes(uses, edge.target()).contains(edge.source()))
                .isEmpty();
    }
}
