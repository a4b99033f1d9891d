package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The compiler holds each module to its descriptor; this holds the descriptors to the architecture. */
class ModuleBoundariesIT {
    private static final Path ROOT = Path.of(System.getProperty("jlaunch.root"));

    @ParameterizedTest
    @CsvSource({
        "launcher-api, com.google.common",
        "adapter-slurm, jlaunch.api",
        "adapter-sge, jlaunch.api",
        "adapter-torque, jlaunch.api",
        "adapter-ssh, jlaunch.api com.jcraft.jsch",
        "launcher-platform, jlaunch.api",
        "launcher-control, jlaunch.platform",
        "hydra-proxy, jlaunch.control",
        "launcher-core, jlaunch.api jlaunch.control jlaunch.proxy org.yaml.snakeyaml"
    })
    void aModuleNeedsOnlyWhatLiesBelowIt(String module, String allowed) throws IOException {
        assertThat(descriptor(module).requires().stream()
                        .filter(needed -> !needed.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
                        .map(ModuleDescriptor.Requires::name)
                        .filter(name -> !name.startsWith("java.") && !name.startsWith("jdk.")))
                .containsExactlyInAnyOrder(allowed.split(" "));
    }

    @Test
    void anAdapterOffersServicesAndExportsNothing() throws IOException {
        for (String adapter : List.of("adapter-slurm", "adapter-sge", "adapter-torque", "adapter-ssh")) {
            assertThat(descriptor(adapter).exports()).isEmpty();
            // A program that embeds jlaunch has the adapters on its class path, where only these files count.
            assertThat(descriptor(adapter).provides())
                    .isNotEmpty()
                    .allSatisfy(service -> assertThat(Files.readAllLines(
                                    ROOT.resolve(adapter + "/target/classes/META-INF/services/" + service.service())))
                            .isEqualTo(service.providers()));
        }
    }

    @Test
    void onlyOnePackageCallsTheLinker() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT)) {
            List<Path> sources = files.filter(file -> file.toString().matches(".*/src/main/java/.*\\.java"))
                    .toList();
            for (Path source : sources) {
                if (Files.readString(source).matches("(?s).*import (static )?(java.lang|jdk.internal).foreign.*")) {
                    assertThat(source.getParent()).endsWith(Path.of("jlaunch/platform/linux"));
                }
            }
            assertThat(sources).hasSizeGreaterThan(100);
        }
    }

    private static ModuleDescriptor descriptor(String module) throws IOException {
        return ModuleDescriptor.read(
                ByteBuffer.wrap(Files.readAllBytes(ROOT.resolve(module + "/target/classes/module-info.class"))));
    }
}
