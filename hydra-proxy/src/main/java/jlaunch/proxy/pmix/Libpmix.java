package jlaunch.proxy.pmix;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jlaunch.api.Environment;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.proxy.pmix.link.PmixProc;

/**
 * A copy of libpmix, with the variables that it is loaded under. The factories read files, so they run off the loop.
 *
 * @param file a path, or a name for the loader to search for
 */
record Libpmix(String file, Map<String, String> variables) {
    private static final String NAME = "libpmix.so.2";
    private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

    private static final Libpmix SYSTEMS = new Libpmix(NAME, Map.of());

    /** Equal for copies that one helper can stand for. */
    String key() {
        return file + variables;
    }

    /** The copy that the launcher expects a world to load. */
    static Libpmix expected(WorldSpec world) {
        App app = world.apps().getFirst();
        String file = world.pmix().library();
        return of(file.isEmpty() ? NAME : file, world.variablesOf(app), app.directory());
    }

    /**
     * The copies to try for a rank that has called, in order. First comes the one that the user named, or else the one
     * that the rank has loaded, under the library path that it has by now. The system's is for a rank whose own is too
     * old to be a server.
     *
     * @param pid the rank's process, of which the caller may be a descendant; or 0
     */
    static List<Libpmix> forCaller(WorldSpec world, PmixProc caller, int pid) {
        if (world.pmix().insisted()) {
            return List.of(expected(world));
        }
        String directory = world.apps().get(world.appOf(caller.rank())).directory();
        Optional<Libpmix> own = loadedBy(pid, caller, directory);
        if (own.isEmpty()) {
            List<Integer> others = new ArrayList<>(Proc.all());
            others.sort(Comparator.comparing(other -> other < pid)); // Descendants are younger, until pids wrap.
            for (int i = 0; i < others.size() && own.isEmpty(); i++) {
                own = loadedBy(others.get(i), caller, directory);
            }
        }
        return List.of(own.isPresent() ? own.get() : expected(world), SYSTEMS);
    }

    private static Optional<Libpmix> loadedBy(int pid, PmixProc caller, String directory) {
        List<String> entries = Proc.strings(Proc.read("/proc/" + pid + "/environ"));
        if (!entries.contains("PMIX_NAMESPACE=" + caller.world()) || !entries.contains("PMIX_RANK=" + caller.rank())) {
            return Optional.empty();
        }
        // A rank in a container has its copy where this process cannot see it.
        return mappedIn(Proc.text("/proc/" + pid + "/maps"))
                .filter(path -> new File(path).isFile())
                .map(path -> of(path, Environment.fromEntries(entries), directory));
    }

    /** The path of libpmix in a process's {@code maps}. */
    static Optional<String> mappedIn(String maps) {
        int name = maps.indexOf("/libpmix.so");
        if (name < 0) {
            return Optional.empty();
        }
        int path = maps.indexOf('/', maps.lastIndexOf('\n', name) + 1);
        return Optional.of(maps.substring(path, maps.indexOf('\n', name)));
    }

    /** Keeps the variables that decide what libpmix loads and how it behaves. A helper starts in another directory. */
    static Libpmix of(String file, Environment ranks, String directory) {
        Map<String, String> variables = new TreeMap<>();
        ranks.asMap().forEach((name, value) -> {
            // Not those of its transport: they could take the server off the loopback interface.
            boolean parameter = name.startsWith("PMIX_MCA_") && !name.startsWith("PMIX_MCA_ptl");
            if (parameter || name.equals("PMIX_INSTALL_PREFIX") || name.equals("PMIX_PREFIX")) {
                variables.put(name, value);
            } else if (name.equals(LIBRARY_PATH) && !value.isEmpty()) {
                List<String> folders = new ArrayList<>();
                for (String folder : Splitter.on(':').split(value)) {
                    folders.add(folder.isEmpty() ? directory : ProgramSearch.resolve(directory, folder));
                }
                variables.put(name, String.join(":", folders));
            }
        });
        return new Libpmix(file.contains("/") ? realPath(ProgramSearch.resolve(directory, file)) : file, variables);
    }

    private static String realPath(String path) {
        try {
            return new File(path).getCanonicalPath();
        } catch (IOException e) {
            return path;
        }
    }
}
