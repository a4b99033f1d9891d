package jlaunch.core.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import jlaunch.api.Environment;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ElfFileTest {
    private static final String LIBC = new SharedLibraries(new NotedVariables(Environment.of(Map.of())))
            .search(SharedLibraries.load("/bin/true").orElseThrow(), name -> name.startsWith("libc."))
            .orElseThrow()
            .path();

    private static ElfFile.Blocks blocks(byte[] bytes, AtomicLong count) {
        return (offset, length) -> {
            int start = (int) Math.min(offset, bytes.length);
            byte[] part = Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + length));
            count.addAndGet(part.length);
            return part;
        };
    }

    @Test
    void aFewKilobytesOfTheCLibraryTellWhatItDefines() throws IOException {
        AtomicLong read = new AtomicLong();
        ElfFile libc =
                ElfFile.parse(blocks(Files.readAllBytes(Path.of(LIBC)), read)).orElseThrow();

        assertThat(libc.defines("posix_spawn")).isTrue();
        assertThat(libc.defines("MPI_Init")).isFalse();
        assertThat(libc.needed()).singleElement().asString().startsWith("ld-linux");
        assertThat(read.get()).isLessThan(8192);
    }

    @Test
    void theLoadersCacheListsTheCLibrary() throws IOException {
        assertThat(LoaderCache.find("libc.so.6")).contains(LIBC);
        assertThat(LoaderCache.find("libc.so.60")).isEmpty();
    }

    private static byte[] damaged(String file, int range, long seed) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(file));
        Random random = new Random(seed);
        for (int left = random.nextInt(200); left > 0; left--) {
            bytes[random.nextInt(random.nextBoolean() ? range : bytes.length)] =
                    (byte) (random.nextBoolean() ? 0xFF : random.nextInt());
        }
        return random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }

    @Property(seed = "42", tries = 2000)
    void aDamagedProgramCostsFewReadsAndThrowsNothing(@ForAll long seed) throws IOException {
        AtomicLong read = new AtomicLong();
        ElfFile.parse(blocks(damaged("/bin/true", 1200, seed), read)).ifPresent(elf -> {
            assertThat(elf.needed()).doesNotContain("");
            assertThat(elf.rpath().isEmpty() || elf.runpath().isEmpty()).isTrue();
            assertThat(elf.allNames().orElse("")).doesNotContain("MPI_Init");
            assertThat(elf.constant("MPII_Version_string")).isEmpty();
        });
        assertThat(read.get()).isLessThan(1 << 20);
    }

    @Property(seed = "43")
    void aDamagedCacheThrowsNothing(@ForAll long seed) throws IOException {
        assertThat(LoaderCache.find(blocks(damaged("/etc/ld.so.cache", 200, seed), new AtomicLong()), "libnone.so.1"))
                .isEmpty();
    }
}
