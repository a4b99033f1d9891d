package jlaunch.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What jlaunch does about its own JVM. */
class RuntimeIT {
    /** Makes {@code tree/bin/jlaunch}, whose options {@code tree/lib/jvm.options} may be added to. */
    private static final Shell WITH_OWN_OPTIONS = new LocalShell().after("""
            cp -rs '%s' tree
            cp -L --remove-destination "$(readlink tree/bin/jlaunch)" tree/bin
            cp -L --remove-destination "$(readlink tree/lib/jvm.options)" tree/lib
            """.formatted(Stage.DISTRIBUTION));

    private static final String LINKERS_USED = """
            echo -Xlog:class+init=info:file=classes >>tree/lib/jvm.options
            tree/bin/jlaunch -n 2 echo hello
            grep -c "Initializing 'jdk/internal/foreign/abi/DowncallLinker'" classes || :
            """;

    @Test
    void theShippedRuntimeNeedsNoPublicLinker() {
        assertThat(WITH_OWN_OPTIONS.run(LINKERS_USED).succeededQuietly().lines())
                .containsExactly("hello", "hello", "0");
    }

    @Test
    void aJdkWhoseInternalsHaveChangedStillLaunches() throws IOException {
        Path patch = Stage.DIRECTORY.resolve("changed-jdk");
        for (String name : List.of("X86_64Architecture", "sysv/CallArranger")) {
            String file = "jdk/internal/foreign/abi/x64/" + name + ".class";
            String code = Files.readString(Path.of(URI.create("jrt:/java.base/" + file)), ISO_8859_1);
            Files.createDirectories(patch.resolve(file).getParent());
            Files.writeString(patch.resolve(file), code.replace("abiFor", "abiNew"), ISO_8859_1);
        }
        Result result = WITH_OWN_OPTIONS.run(
                "echo --patch-module=java.base=" + patch + " >>tree/lib/jvm.options\n" + LINKERS_USED);
        assertThat(result.succeededQuietly().lines()).containsExactly("hello", "hello", "1");
    }
}
