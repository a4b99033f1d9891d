package jlaunch.proxy.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Optional;
import jlaunch.platform.linux.NativeArena;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RelocationTest {
    private static final long GENERATED = 0x40000;
    private static final String PLUG_IN = "f0000-f1000 r-xp 00001000 fe:00 14 /lib/plug-in.so\n";

    /** A process with its program, C library and stack at these addresses. */
    private record Loaded(long app, long libc, long stack, int appInode) {
        /** Patching a call has cut the C library's code in two. */
        MemoryMap map(String more) {
            return new MemoryMap(
                    """
                    %x-%x r-xp 00001000 fe:00 %d /home/u/app
                    40000-41000 rwxp 00000000 00:00 0
                    %x-%x r-xp 00002000 fe:00 13 /lib/libc.so.6
                    %x-%x r-xp 00003000 fe:00 13 /lib/libc.so.6
                    """.formatted(app, app + 0x1000, appInode, libc, libc + 0x1000, libc + 0x1000, libc + 0x2000)
                            + more);
        }

        /** The program counter and frame pointer; then data, return addresses, and a saved frame pointer. */
        Snapshot.ThreadCopy waiting() {
            return new Snapshot.ThreadCopy(
                    7, bytes(libc + 0x1010, stack + 8), stack, bytes(42, -1, app + 0x20, GENERATED, libc, stack + 40));
        }
    }

    private static final Loaded FIRST = new Loaded(0x10000, 0x50000, 0x90000, 11);

    private static byte[] bytes(long... words) {
        ByteBuffer bytes = NativeArena.struct(Long.BYTES * words.length);
        bytes.asLongBuffer().put(words);
        return bytes.array();
    }

    @Property(seed = "7", tries = 200)
    void aMovedThreadIsTheOneThatTheOtherProcessWouldHave(
            @ForAll @IntRange(min = 1, max = 0x30) int app,
            @ForAll @IntRange(min = 0x50, max = 0x70) int libc,
            @ForAll @IntRange(min = 0x80, max = 0xA0) int stack) {
        Loaded other = new Loaded(app * 0x1000L, libc * 0x1000L, stack * 0x1000L, FIRST.appInode);

        assertThat(Relocation.between(other.map(""), FIRST.map(PLUG_IN))
                        .orElseThrow()
                        .move(other.waiting(), FIRST.stack))
                .usingRecursiveComparison()
                .isEqualTo(FIRST.waiting());
    }

    @Test
    void aRebuiltProgramOrAFurtherLibraryHasNoPlaceThere() {
        Loaded rebuilt = new Loaded(FIRST.app, FIRST.libc, FIRST.stack, 12);

        assertThat(Relocation.between(rebuilt.map(""), FIRST.map(""))).isEmpty();
        assertThat(Relocation.between(FIRST.map(PLUG_IN), FIRST.map(""))).isEmpty();
    }

    @Property(seed = "8", tries = 300)
    void anAddressIsFoundInTheLineThatHoldsIt(
            @ForAll @IntRange(max = 40) int lines, @ForAll @IntRange(max = 0x2900) int address) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < lines; i++) {
            text.append("%x-%x rw-p 00000000 00:00 %d %s\n"
                    .formatted(0x100 * i, 0x100 * i + 0x80, i, "x".repeat(i * i % 90)));
        }
        text.append("ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0 [vsyscall]\n");

        assertThat(new MemoryMap(text.toString()).at(address).map(MemoryMap.Region::inode))
                .isEqualTo(Optional.of(address / 0x100L).filter(line -> line < lines && address % 0x100 < 0x80));
    }
}
