package jlaunch.core.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.control.binding.Dialect;
import jlaunch.control.protocol.Fabric;

/**
 * All that is known of one MPI implementation: how it is recognised, what its launcher does, the settings that it
 * needs, and its spelling of a fabric. To add one, extend this class and list it in {@link MpiFamilies}.
 *
 * <p>A program that hides its library is put to every family in turn, so what a family sets for a library that is not
 * {@linkplain MpiLibrary#linked() linked} must be harmless to the others. Only recognition reads files.
 */
public abstract class MpiFamily {
    /** A file that the library reads its node's addresses from, in the directory that a variable names. */
    public record AddressFile(String name, String variable, String reason, String reader, String fix) {}

    static final String NO_NETWORK = "the world has one node, and the program has no call that reaches another";

    private final String key;
    private final String label;
    private final String prefix;

    MpiFamily(String key, String label, String prefix) {
        this.key = key;
        this.label = label;
        this.prefix = prefix;
    }

    /** The name in options and site files. */
    public final String key() {
        return key;
    }

    /** How the names of its own variables begin. */
    public final String prefix() {
        return prefix;
    }

    /** The name in sentences; the version is 0 if unknown. */
    String label(int major) {
        return major == 0 ? label : label + " " + major;
    }

    @Override
    public final String toString() {
        return key;
    }

    // Recognition

    /** What else it is called in options and site files. */
    List<String> otherKeys() {
        return List.of();
    }

    /** The major version, or 0 for an unknown one, if the file is this family's. */
    abstract OptionalInt recognise(LibraryFile file);

    /** Likewise from a path or a module's name, in lower case. */
    OptionalInt guess(String text) {
        return text.contains(key) ? OptionalInt.of(0) : OptionalInt.empty();
    }

    /** The variable in which its set-up script leaves its directory. */
    Optional<String> rootVariable() {
        return Optional.empty();
    }

    /** The version in that variable's value, or 0. */
    int versionIn(String text) {
        return 0;
    }

    /** Finds what the library was built with, and reads its parameter files. */
    void inspect(Inspection inspection) {
        Ucx.inspect(inspection);
        Libfabric.inspect(inspection);
    }

    // Its launcher

    /** Whose habits its launcher has, in this version or in 0 for an unknown one. */
    public Dialect launcher(int major) {
        return Dialect.HYDRA;
    }

    /** The words of its launcher's {@code --version} by which tools tell the libraries apart. */
    public String launcherVersion(MpiLibrary mpi) {
        return "HYDRA, of " + mpi.label();
    }

    /** A program that is installed beside its launcher, and as a rule links the library. */
    String infoProgram() {
        return "mpichversion";
    }

    /** Whether a file of this name can be its launcher, in a directory that several libraries share. */
    boolean mayOwnLauncher(String name) {
        return true;
    }

    /** The directory of its launcher's files. */
    public Optional<String> configuration(MpiLibrary mpi, Environment environment) {
        return mpi.path().map(file -> directoryBeside(SharedLibraries.directoryOf(file), "/etc/mpich"));
    }

    /** The {@code etc} of the prefix that holds these libraries, or Debian's place for it. */
    static String directoryBeside(String libraries, String onDebian) {
        boolean debian = libraries.startsWith("/usr/lib/") || libraries.startsWith("/lib/");
        return debian ? onDebian : libraries.substring(0, Math.max(0, libraries.lastIndexOf('/'))) + "/etc";
    }

    // Starting

    /** Whether its ranks always call a PMIx server. */
    public boolean speaksPmix() {
        return false;
    }

    /** Whether it repeats a {@code PMI_process_mapping} that covers only the first ranks. */
    public boolean repeatsProcessMapping() {
        return false;
    }

    /** Whether it leaves stdout buffered, since its launcher gives each rank a terminal. */
    public boolean expectsTerminal() {
        return false;
    }

    /** Sets what it needs to start under jlaunch at all. */
    public void addEssentials(MpiLibrary mpi, Variables variables) {}

    /** The variables that make a waiting rank give up its CPU. Ranks that meet need not agree on them. */
    public Map<String, String> yieldVariables(MpiLibrary mpi) {
        return Map.of();
    }

    /** Spares {@code MPI_Init} the search for hardware that no node has. The transport must stay what it was. */
    public void skipAbsent(Steering steering, Hardware hardware, Variables variables) {
        if (mayUseUcx(steering.mpi())) {
            Ucx.skipAbsent(steering.mpi(), hardware, variables);
        }
    }

    /** Spares it the network, in a world whose every message goes through the memory of one node without a GPU. */
    public void skipNetwork(MpiLibrary mpi, Hardware hardware, Variables variables) {}

    /** Whether {@code MPI_Init} asks hwloc for the topology, so that discovering it beforehand pays. */
    public boolean loadsTopology(MpiLibrary mpi, Hardware hardware) {
        return true;
    }

    // Fabrics

    boolean mayUseUcx(MpiLibrary mpi) {
        return mpi.installation().mayHave(Layer.UCX);
    }

    boolean mayUseLibfabric(MpiLibrary mpi) {
        return mpi.installation().mayHave(Layer.OFI);
    }

    /** The fabrics that the user or the site has chosen in this family's own terms. */
    public List<ExplicitChoice> explicitChoices(MpiLibrary mpi, Variables variables) {
        return List.of();
    }

    /** Why a linked library cannot or will not run on a fabric other than TCP, even with {@link #selectFabric}. */
    public Optional<String> obstacle(Steering steering, Variables variables) {
        return Optional.empty();
    }

    /** Puts the library on the fabric. Most take the best device that they see, and are only told otherwise. */
    public void selectFabric(Steering steering, Variables variables) {
        if (mayUseLibfabric(steering.mpi())) {
            Libfabric.select(steering, Libfabric.providers(steering.fabric()), variables);
        }
        if (mayUseUcx(steering.mpi())) {
            Ucx.select(steering, variables);
        }
    }

    /** Keeps the library to one node's chosen verbs ports. */
    public void selectPorts(MpiLibrary mpi, ChosenPorts ports, Variables variables) {
        if (mayUseUcx(mpi)) {
            Ucx.selectPorts(ports, variables);
        }
        if (mayUseLibfabric(mpi)) {
            Libfabric.selectPorts(ports, variables);
        }
    }

    /** Keeps the library's TCP traffic to these interfaces of a node, or the first, in a job that runs on this fabric. */
    public void useInterfaces(MpiLibrary mpi, Fabric fabric, List<String> names, String reason, Variables variables) {
        if (mayUseUcx(mpi) && fabric == Fabric.TCP) {
            Ucx.useInterfaces(names, reason, variables);
        }
        if (mayUseLibfabric(mpi)) {
            Libfabric.useInterfaces(names, reason, variables);
        }
    }

    /** Sets the job's key wherever PSM may run, used or not: without one it fails, or shares one with every job. */
    public void addJobKey(MpiLibrary mpi, Set<Fabric> installed, String jobKey, Variables variables) {
        if (mayUseLibfabric(mpi)) {
            Libfabric.addJobKey(installed, jobKey, variables);
        }
    }

    /** The adapters and ports that the user or the site has named. */
    public List<NamedDevices> namedDevices(MpiLibrary mpi, Variables variables) {
        List<NamedDevices> named = new ArrayList<>();
        if (mayUseUcx(mpi)) {
            named.add(Ucx.namedDevices(variables));
        }
        if (mayUseLibfabric(mpi)) {
            named.add(Libfabric.namedDevices(variables));
        }
        return named;
    }

    /** The variables whose value decides its transport. */
    public List<String> selectors() {
        return List.of(Libfabric.PROVIDER);
    }

    /** The file that it will read on this fabric, where the node has none of its own. */
    public Optional<AddressFile> addressFile(MpiLibrary mpi, Fabric fabric, Variables variables) {
        return Optional.empty();
    }

    /** Whether it needs the device even for a job on one node. */
    public boolean alwaysOpensDevice() {
        return false;
    }

    /** Warnings about the build, or the given variables, on the chosen fabric. */
    public List<String> cautions(Steering steering, int nodes, Variables variables) {
        return List.of();
    }

    /** What it prints when it fails, the more exact first. */
    public List<KnownMessage> messages() {
        return List.of();
    }

    static Optional<String> lacksSupport(MpiLibrary mpi) {
        return Optional.of("this build of " + mpi.label() + " has no support for it");
    }
}
