package jlaunch.core.mpi;

import java.io.File;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.ByteText;
import jlaunch.core.mpi.Installation.Parameter;
import jlaunch.core.mpi.SharedLibraries.Loaded;
import jlaunch.platform.linux.ProgramSearch;

/** Gathers an {@link Installation} from the files on this machine, as each family directs. */
final class Inspection {
    /** The parameter files that libraries ship, comments and all, have a few kilobytes. */
    private static final int MAX_FILE = 256 << 10;

    private final MpiLibrary mpi;
    private final NotedVariables environment;
    private final String directory;
    private final SharedLibraries loader;
    private final Optional<Loaded> library;
    private final Set<Layer> layers = EnumSet.noneOf(Layer.class);
    private final Map<String, Parameter> parameters = new HashMap<>();
    private boolean complete;

    private Inspection(MpiLibrary mpi, Optional<Loaded> library, NotedVariables environment, String directory) {
        this.mpi = mpi;
        this.library = library;
        this.environment = environment;
        this.directory = directory;
        loader = new SharedLibraries(environment);
    }

    /** Inspects a program's library for ranks that have this environment and working directory. */
    static Installation of(
            MpiLibrary mpi,
            Optional<Loaded> program,
            Optional<Loaded> library,
            NotedVariables environment,
            String directory) {
        Inspection inspection = new Inspection(mpi, library, environment, directory);
        for (MpiFamily family : mpi.candidates()) {
            family.inspect(inspection);
        }
        Optional<Loaded> pmix = mpi.speaksPmix() ? inspection.pmix() : Optional.empty();
        boolean oneFile = library.isPresent() && OwnCode.isAllInOneFile(program.orElseThrow(), environment);
        return new Installation(
                inspection.layers,
                inspection.complete,
                inspection.parameters,
                inspection.dependency("libhwloc").map(Loaded::path).filter(path -> path.endsWith(".so.15")),
                pmix.map(Loaded::path),
                oneFile && Ucx.waitsWhileLoaded(inspection),
                oneFile && OwnCode.staysInItsWorld(program.orElseThrow()));
    }

    MpiLibrary mpi() {
        return mpi;
    }

    NotedVariables environment() {
        return environment;
    }

    /** The MPI library's file, if the program is known to load it. */
    Optional<Loaded> library() {
        return library;
    }

    /** The library of a tool on the ranks' {@code PATH}, which a script or an interpreter is likely to load too. */
    MpiLibrary linkedBy(String tool) {
        for (String folder : ProgramSearch.pathOf(environment.get("PATH"))) {
            String path = ProgramSearch.resolve(directory, folder) + "/" + tool;
            if (exists(path)) {
                Optional<Loaded> program = SharedLibraries.load(path);
                return MpiDetector.fromFiles(program, MpiDetector.libraryOf(program, environment));
            }
        }
        return MpiLibrary.unknown("no " + tool);
    }

    /** A library such as {@code libucp}, if the MPI library itself names it. */
    Optional<Loaded> dependency(String name) {
        return library.flatMap(file -> dependency(file, name));
    }

    Optional<Loaded> dependency(Loaded file, String name) {
        return SharedLibraries.isAmong(name, file.needed()) ? reachable(file, name) : Optional.empty();
    }

    /** Open MPI 4 has a plug-in load it, which as a rule finds the copy that the library itself would. */
    private Optional<Loaded> pmix() {
        return library.flatMap(file -> reachable(file, "libpmix").or(() -> loader.find(file, "libpmix.so.2")));
    }

    private Optional<Loaded> reachable(Loaded file, String name) {
        return loader.search(file, needed -> SharedLibraries.stem(needed).equals(name));
    }

    void add(Layer layer, boolean present) {
        if (present) {
            layers.add(layer);
        }
    }

    void hasNoOtherLayers() {
        complete = true;
    }

    static boolean exists(String path) {
        InputsSeen.note(path);
        return new File(path).exists();
    }

    /** Reads a parameter file in the user's home directory. */
    void readPersonal(String name, String prefix) {
        environment.get("HOME").ifPresent(home -> read(home + "/" + name, prefix, true));
    }

    /**
     * Reads lines of {@code name = value}, which override those of earlier files. A missing file has none.
     *
     * @param prefix what makes a name that of its variable
     */
    void read(String path, String prefix, boolean personal) {
        Optional<OpenFile> opened = OpenFile.open(path.startsWith("/") ? path : directory + "/" + path);
        if (opened.isPresent()) {
            try (OpenFile file = opened.get()) {
                ParameterFile.parse(ByteText.decode(file.readAll(MAX_FILE)))
                        .forEach((name, value) -> parameters.put(prefix + name, new Parameter(value, path, personal)));
            }
        }
    }
}
