package jlaunch.control.binding;

import java.util.Locale;
import java.util.Optional;

/** The kinds of object that a machine's CPUs are grouped into. */
public enum Level {
    BOARD,
    SOCKET,
    DIE,
    NUMA,
    L3CACHE,
    L2CACHE,
    L1CACHE,
    CORE,
    HWTHREAD;

    static final String CHOICES = "hwthread, core, l1cache, l2cache, l3cache, numa, die, socket, board";

    /** Takes the lower-case names that Hydra, Open MPI and Intel MPI use. */
    static Optional<Level> named(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "board", "machine", "node" -> BOARD;
                    case "socket", "sock", "package" -> SOCKET;
                    case "die" -> DIE;
                    case "numa", "numanode" -> NUMA;
                    case "l3cache", "l3dcache", "l3ucache", "cache3" -> L3CACHE;
                    case "l2cache", "l2dcache", "l2ucache", "cache2" -> L2CACHE;
                    case "l1cache", "l1dcache", "l1ucache", "cache1" -> L1CACHE;
                    case "core" -> CORE;
                    case "hwthread", "thread" -> HWTHREAD;
                    default -> null;
                });
    }

    boolean isWithinNuma() {
        return compareTo(NUMA) > 0;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
