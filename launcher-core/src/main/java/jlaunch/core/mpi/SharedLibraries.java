package jlaunch.core.mpi;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds shared libraries where the dynamic loader will, without running anything: in the RPATH of the file that needs
 * them and of those that led to it, in {@code LD_LIBRARY_PATH}, its RUNPATH, the loader's cache and the system's
 * directories.
 */
public final class SharedLibraries {
    /** A search gives up after so many files, which keeps it to a few milliseconds on a program with hundreds. */
    private static final int MAX_FILES = 32;

    private static final List<String> SYSTEM_DIRECTORIES = List.of("/lib64", "/usr/lib64", "/lib", "/usr/lib");

    /** Parts of the system and of compilers' run times, which lead to no MPI library. */
    private static final Set<String> LEAVES = Set.copyOf(Splitter.on(' ')
            .splitToList("libc libm libdl librt libutil libpthread libresolv libcrypt libgcc_s libstdc++ libgfortran"
                    + " libquadmath libgomp libomp libiomp5 libimf libsvml libirng libintlc libatomic libz libtinfo libselinux libexpat libacl libattr libpcre2-8"
                    + " libnuma libudev libhwloc ld-linux-x86-64 ld-linux-aarch64"));

    /**
     * A program or library, and what the loader takes from it.
     *
     * @param rpath its own directories, then those of the files that led to it
     */
    public record Loaded(String path, int machine, List<String> needed, List<String> rpath, List<String> runpath) {}

    private final List<String> libraryPath;

    SharedLibraries(NotedVariables environment) {
        Optional<String> path = environment.get("LD_LIBRARY_PATH");
        libraryPath = path.isEmpty()
                ? List.of()
                : Splitter.on(CharMatcher.anyOf(":;")).splitToList(path.get());
    }

    /** Empty if the file is not a readable ELF file. */
    public static Optional<Loaded> load(String path) {
        return load(path, List.of());
    }

    static boolean isRunTime(String name) {
        return LEAVES.contains(stem(name));
    }

    /** Whether one of the names is that of a library such as {@code libfabric}, in any version. */
    static boolean isAmong(String library, List<String> names) {
        for (String name : names) {
            if (stem(name).equals(library)) {
                return true;
            }
        }
        return false;
    }

    /** A library's name without its directory and version: "libmpi". */
    static String stem(String name) {
        int start = name.lastIndexOf('/') + 1;
        int end = name.indexOf(".so", start);
        return name.substring(start, end < 0 ? name.length() : end);
    }

    /** The nearest dependency, direct or not, whose name passes the test. */
    public Optional<Loaded> search(Loaded root, Predicate<String> wanted) {
        Deque<Loaded> waiting = new ArrayDeque<>(List.of(root));
        Set<String> seen = new HashSet<>();
        while (!waiting.isEmpty()) {
            Loaded parent = waiting.removeFirst();
            for (String name : parent.needed) {
                if (wanted.test(name)) {
                    return find(parent, name);
                }
            }
            for (String name : parent.needed) {
                boolean likely = name.contains("mpi") || name.startsWith("libopen-");
                if (isRunTime(name) || seen.size() >= (likely ? 2 : 1) * MAX_FILES || !seen.add(name)) {
                    continue;
                }
                Optional<Loaded> child = find(parent, name);
                if (child.isPresent() && likely) {
                    waiting.addFirst(child.get());
                } else if (child.isPresent()) {
                    waiting.addLast(child.get());
                }
            }
        }
        return Optional.empty();
    }

    /** The library that {@code parent} gets when it asks for this exact name. */
    public Optional<Loaded> find(Loaded parent, String name) {
        if (name.contains("/")) {
            return first(parent, List.of(name));
        }
        List<String> directories = new ArrayList<>(parent.runpath.isEmpty() ? parent.rpath : List.of());
        directories.addAll(libraryPath);
        directories.addAll(parent.runpath);
        Optional<Loaded> found = first(parent, inside(directories, name));
        if (found.isEmpty()) {
            found = first(parent, LoaderCache.find(name));
        }
        return found.isPresent() ? found : first(parent, inside(SYSTEM_DIRECTORIES, name));
    }

    private static List<String> inside(List<String> directories, String name) {
        List<String> paths = new ArrayList<>();
        for (String directory : directories) {
            paths.add(directory.isEmpty() ? name : directory + "/" + name);
        }
        return paths;
    }

    private static Optional<Loaded> first(Loaded parent, List<String> paths) {
        for (String path : paths) {
            Optional<Loaded> loaded = load(path, parent.rpath);
            if (loaded.isPresent() && loaded.get().machine == parent.machine) {
                return loaded;
            }
        }
        return Optional.empty();
    }

    private static Optional<Loaded> load(String path, List<String> inherited) {
        Optional<OpenFile> opened = OpenFile.open(path);
        if (opened.isEmpty()) {
            return Optional.empty();
        }
        try (OpenFile file = opened.get()) {
            Optional<ElfFile> parsed = ElfFile.parse(file);
            if (parsed.isEmpty()) {
                return Optional.empty();
            }
            ElfFile elf = parsed.get();
            List<String> rpath = expand(elf.rpath(), path);
            rpath.addAll(inherited);
            return Optional.of(new Loaded(path, elf.machine(), elf.needed(), rpath, expand(elf.runpath(), path)));
        }
    }

    private static List<String> expand(List<String> directories, String file) {
        List<String> expanded = new ArrayList<>();
        for (String directory : directories) {
            String plain = directory.replace("${ORIGIN}", "$ORIGIN");
            if (plain.contains("$ORIGIN")) {
                plain = plain.replace("$ORIGIN", directoryOf(file));
            }
            expanded.add(CharMatcher.is('/').trimTrailingFrom(plain));
        }
        return expanded;
    }

    /** The directory that really holds a file, links followed. */
    static String directoryOf(String file) {
        String real = file;
        try {
            if (CharMatcher.ascii().matchesAllOf(file)) {
                real = new File(file).getCanonicalPath();
            }
        } catch (IOException e) {
            // The name as given is the next best thing.
        }
        int slash = real.lastIndexOf('/');
        return slash < 0 ? "." : real.substring(0, slash);
    }
}
