package jlaunch.proxy.node;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import jlaunch.api.ByteText;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Gate;
import jlaunch.platform.linux.FileUse;

/**
 * The files that a world's MPI library makes in {@code /dev/shm}, and leaves there if the world does not finish. They are
 * told from other jobs' files in two ways.
 *
 * <p>MPICH 5 keeps files until {@code MPI_Finalize}, and names them after the world. The others have random names and
 * last only until all ranks have attached, which they never do once one has died. Such a file is this world's if it was
 * in use just before the ranks were signalled, or was made since, and nobody uses it now that they are gone.
 */
final class SharedMemoryFiles {
    private static final File FOLDER = new File("/dev/shm");
    private static final List<String> NAMED_AFTER_WORLD = List.of("mpich_shm_", "mpich_vci_");
    private static final List<String> NAMED_AT_RANDOM = List.of("mpich_shar_tmp", "Intel_MPI_", "ucx_shm_posix_");

    /** No signal, and no end of a world, waits longer for this. */
    private static final int PATIENCE_MILLIS = 1000;

    private final EventLoop loop;
    private final Janitor janitor;
    private final String world;
    private final Gate looking = new Gate();
    private final Set<String> idleBefore = ConcurrentHashMap.newKeySet();
    private boolean expected;
    private boolean asked;
    private volatile boolean looked;

    SharedMemoryFiles(EventLoop loop, Janitor janitor, String world) {
        this.loop = loop;
        this.janitor = janitor;
        this.world = world;
    }

    /** A rank has begun to initialise MPI. Until then nothing here does anything. */
    void expect() {
        expected = true;
        janitor.remember(worldId());
    }

    /** Sends a signal, after those before it. The first that may end the ranks waits for a look at the folder. */
    void signal(boolean deadly, Runnable send) {
        if (deadly && expected && !asked) {
            asked = true;
            looking.hold();
            offload(this::look, looking::release);
        }
        looking.pass(send);
    }

    /** Call it when no process of the world is left. */
    void remove(boolean finished, Runnable then) {
        if (!expected) {
            then.run();
            return;
        }
        Runnable done = () -> {
            janitor.forget(worldId());
            then.run();
        };
        looking.pass(finished ? done : () -> offload(this::delete, done));
    }

    private void offload(Supplier<List<String>> work, Runnable then) {
        Deadline patience = new Deadline(loop);
        patience.set(PATIENCE_MILLIS, then);
        loop.offload(work, _ -> patience.expire(), _ -> patience.expire());
    }

    private List<String> look() {
        List<String> names = startingWith(NAMED_AT_RANDOM, "");
        for (String name : names) {
            if (FileUse.of(FOLDER + "/" + name) != FileUse.USED) {
                idleBefore.add(name);
            }
        }
        looked = true;
        return names;
    }

    private List<String> delete() {
        List<String> ours = startingWith(NAMED_AFTER_WORLD, worldId() + "_");
        for (String name : looked ? startingWith(NAMED_AT_RANDOM, "") : List.<String>of()) {
            if (!idleBefore.contains(name) && FileUse.of(FOLDER + "/" + name) == FileUse.UNUSED) {
                ours.add(name);
            }
        }
        ours.forEach(name -> new File(FOLDER, name).delete());
        return ours;
    }

    private static List<String> startingWith(List<String> prefixes, String next) {
        List<String> found = new ArrayList<>();
        String[] names = FOLDER.list();
        for (String name : names == null ? new String[0] : names) {
            if (prefixes.stream().anyMatch(prefix -> name.startsWith(prefix + next))) {
                found.add(name);
            }
        }
        return found;
    }

    /** As MPICH has it: the 32-bit FNV-1a hash of the name of the key-value space. */
    private String worldId() {
        int hash = 0x811c9dc5;
        for (byte next : ByteText.encode(world)) {
            hash = (hash ^ (next & 0xFF)) * 0x01000193;
        }
        return Integer.toHexString(hash);
    }
}
