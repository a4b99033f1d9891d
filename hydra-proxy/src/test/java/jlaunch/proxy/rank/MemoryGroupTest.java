package jlaunch.proxy.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import jlaunch.platform.io.Children.Exit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 2 of cgroups, as files. Version 1 is tested on a real kernel. */
class MemoryGroupTest {
    private static final Exit KILLED = new Exit(9, 0, 900 << 10, false, Optional.empty());

    @TempDir
    Path mount;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(mount.resolve(file).getParent());
        Files.writeString(mount.resolve(file), text);
    }

    private void kills(int count) throws IOException {
        write("job/step/memory.events", "low 0\nhigh 0\nmax 5\noom 3\noom_kill " + count + "\noom_group_kill 0\n");
    }

    @Test
    void eachKillSinceARanksStartAccountsForOneRank() throws IOException {
        write("job/memory.max", (1L << 30) + "\n");
        write("job/step/memory.max", "max\n");
        kills(2);
        MemoryGroup group = MemoryGroup.open("0::/job/step/task\n", mount.toString());
        long before = group.kills();

        assertThat(group.describe(KILLED, before)).isEqualTo("was killed by SIGKILL");
        kills(3);
        assertThat(group.describe(new Exit(1 << 8), before))
                .startsWith("exited with status 1 after the kernel had killed a process for lack of memory");
        assertThat(group.describe(KILLED, before))
                .isEqualTo("ran out of memory and was killed by the kernel: its peak was 900 MiB, "
                        + "and the job's limit on that node is 1 GiB");
        assertThat(group.describe(KILLED, before)).isEqualTo("was killed by SIGKILL");
    }

    @Test
    void withoutCgroupsAKillIsJustAKill() {
        assertThat(MemoryGroup.open("", mount.toString()).describe(KILLED, 0)).isEqualTo("was killed by SIGKILL");
    }
}
