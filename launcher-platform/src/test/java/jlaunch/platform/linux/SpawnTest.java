package jlaunch.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpawnTest {
    private static final Map<String, String> PATH = Map.of("PATH", "/usr/bin:/bin");

    @Test
    void threadsGiveTheirChildrenDifferentSettingsAndKeepTheirOwn(@TempDir Path top) {
        Fd.hideAllFromChildren();
        String before = ownSettings();
        List<Thread> threads = IntStream.range(0, 4)
                .mapToObj(number -> Thread.ofPlatform().start(() -> {
                    for (int round = 0; round < 10; round++) {
                        Spawn spawn = new Spawn(Spawn.encode(PATH));
                        Self.makePrivateDirectory(top + "/" + number);
                        spawn.directory(top + "/" + number);
                        spawn.umask(number);
                        spawn.limit(Map.of(Limit.NOFILE, 200L + number, Limit.AS, 64L << 20, Limit.CPU, 9L));
                        run(spawn, "echo $PWD $(umask) $(ulimit -n) $(ulimit -v) $(ulimit -t) >>seen");
                    }
                }))
                .toList();
        while (threads.stream().anyMatch(Thread::isAlive)) {
            assertThat(ownSettings()).isEqualTo(before);
        }
        for (int number = 0; number < 4; number++) {
            assertThat(top.resolve(number + "/seen"))
                    .hasContent("%s/%d 000%d 20%d 65536 9\n"
                            .formatted(top, number, number, number)
                            .repeat(10));
        }
    }

    @Test
    void signalsAreUnblockedAndOnlyThoseAskedForAreIgnored(@TempDir Path top) {
        Spawn spawn = new Spawn(List.of());
        spawn.stayInSession(0b101);
        int out = Fd.open(top + "/status", Fd.O_WRONLY | Fd.O_CREAT);
        spawn.give(1, out);
        assertThat(Reaped.await(spawn.start("/bin/cat", List.of("cat", "/proc/self/status")))
                        .orElseThrow()
                        .waitStatus())
                .isZero();
        Fd.close(out);
        assertThat(top.resolve("status")).content().contains("SigBlk:\t0000000000000000", "SigIgn:\t0000000000000005");
    }

    @Test
    void aProgramDoesNotRunIfItsSettingsCannotBeMade(@TempDir Path top) {
        Spawn spawn = new Spawn(List.of());
        spawn.give(1, 1_000_000);
        assertThat(spawn.start("/bin/touch", List.of("touch", top + "/ran"))).isEqualTo(-Errno.EBADF);
        spawn = new Spawn(List.of());
        spawn.directory(top + "/missing");
        assertThat(spawn.start("/bin/touch", List.of("touch", top + "/ran"))).isEqualTo(-Errno.ENOENT);
        assertThat(top).isEmptyDirectory();
    }

    @Test
    void aChildIsBoundAndItsParentIsNot(@TempDir Path top) {
        BitSet before = Affinity.own();
        BitSet last = new BitSet();
        last.set(before.length() - 1);
        Spawn spawn = new Spawn(Spawn.encode(PATH));
        spawn.directory(top.toString());
        spawn.bind(last, true);
        run(spawn, "grep Cpus_allowed_list /proc/self/status >seen");

        assertThat(top.resolve("seen")).hasContent("Cpus_allowed_list:\t" + (before.length() - 1));
        assertThat(Affinity.own()).isEqualTo(before);
    }

    @Test
    void aRefusedBindingStopsTheStartOnlyIfItIsInsistedOn(@TempDir Path top) {
        BitSet absent = new BitSet();
        absent.set(8191);
        Spawn spawn = new Spawn(Spawn.encode(PATH));
        spawn.directory(top.toString());
        spawn.bind(absent, true);
        assertThatThrownBy(() -> run(spawn, ": >ran")).hasMessage("the kernel refuses to bind CPUs: Invalid argument");
        spawn.bind(absent, false);
        spawn.bindMemory(99, new BitSet());
        assertThatThrownBy(() -> run(spawn, ": >ran")).hasMessageStartingWith("the kernel refuses to bind memory");
        assertThat(top).isEmptyDirectory();

        spawn.bindMemory(0, new BitSet());
        run(spawn, ": >ran");
        assertThat(top.resolve("ran")).exists();
    }

    @Test
    void aChildThatSharesTheSessionLeadsAGroupOfItsOwn() {
        Spawn spawn = new Spawn(Spawn.encode(PATH));
        spawn.shareSession();
        int session = Proc.stat(Self.pid()).orElseThrow().session();

        run(spawn, "test \"$(cut -d' ' -f5,6 /proc/$$/stat)\" = \"$$ " + session + "\"");
    }

    @Test
    void whyAProgramCannotBeExecutedIsReported(@TempDir Path top) throws IOException {
        Path plain = Files.writeString(top.resolve("plain"), "");
        Spawn spawn = new Spawn(List.of());
        assertThat(spawn.start(plain.toString(), List.of("plain"))).isEqualTo(-Errno.EACCES);
        assertThat(spawn.start("/bin/true", List.of("true", "x".repeat(1 << 20))))
                .isEqualTo(-Errno.E2BIG);
    }

    @Test
    void descriptorsMayChangePlaces(@TempDir Path top) {
        int first = Fd.open(top + "/first", Fd.O_WRONLY | Fd.O_CREAT);
        int second = Fd.open(top + "/second", Fd.O_WRONLY | Fd.O_CREAT);
        int third = Fd.open(top + "/third", Fd.O_WRONLY | Fd.O_CREAT);
        Spawn spawn = new Spawn(Spawn.encode(PATH));
        spawn.give(first, second);
        spawn.give(second, first);
        spawn.give(third, third);
        run(spawn, "for fd in %d %d %d; do echo $fd >/dev/fd/$fd; done".formatted(first, second, third));
        List.of(first, second, third).forEach(Fd::close);

        assertThat(top.resolve("first")).hasContent(Integer.toString(second));
        assertThat(top.resolve("second")).hasContent(Integer.toString(first));
        assertThat(top.resolve("third")).hasContent(Integer.toString(third));
    }

    @Test
    void manyArgumentsAndDescriptorsArrive(@TempDir Path top) {
        Spawn spawn = new Spawn(Spawn.encode(PATH));
        spawn.directory(top.toString());
        IntStream.range(100, 300).forEach(fd -> spawn.give(fd, 2));
        String words = String.join(" ", Collections.nCopies(20_000, "word"));
        run(spawn, "set -- " + words + "; echo $# $(ls -d /proc/$$/fd/[12]?? | wc -l) >seen");
        assertThat(top.resolve("seen")).hasContent("20000 200");
    }

    private static void run(Spawn spawn, String script) {
        assertThat(Reaped.await(spawn.start("/bin/sh", List.of("sh", "-c", script)))
                        .orElseThrow()
                        .waitStatus())
                .isZero();
    }

    private static String ownSettings() {
        return Self.directory()
                + Proc.text("/proc/self/limits")
                + Proc.text("/proc/self/status")
                        .lines()
                        .filter(line -> line.startsWith("Umask"))
                        .toList();
    }
}
