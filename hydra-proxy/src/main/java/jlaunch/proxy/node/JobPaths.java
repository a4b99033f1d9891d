package jlaunch.proxy.node;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.NodePath;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/** Provides the files and directories that a world's settings lead to. All of it blocks. */
record JobPaths(Housekeeping housekeeping, int job, WorldSpec world) implements NodePath.Provider {
    /** Starts on what takes long, so that other work can go on meanwhile. */
    void begin(NodeSetup setup) {
        for (NodePath path : setup.paths().values()) {
            if (path instanceof NodePath.Topology file) {
                var _ = discover(file);
            }
        }
    }

    /** Adds the variables that lead to them. */
    void addVariables(NodeSetup setup, Map<String, String> variables) {
        for (Map.Entry<String, NodePath> path : setup.paths().entrySet()) {
            Optional<String> value = path.getValue().providedBy(this);
            if (value.isPresent()) {
                variables.put(path.getKey(), value.get());
            }
        }
    }

    @Override
    public Optional<String> directoryWith(NodePath.DirectoryWith file) {
        String directory = housekeeping.scratch.files(job);
        housekeeping.scratch.make(directory);
        int fd = Fd.open(directory + "/" + file.name(), Fd.O_WRONLY | Fd.O_CREAT | Fd.O_TRUNC);
        byte[] bytes = ByteText.encode(file.content());
        int result = fd < 0 ? fd : Fd.writeFully(fd, bytes, 0, bytes.length);
        Fd.close(fd);
        if (result < 0) {
            throw LaunchException.system("cannot write " + directory + "/" + file.name() + ": " + Errno.text(-result));
        }
        return Optional.of(directory);
    }

    @Override
    public Optional<String> sharedMemory(NodePath.SharedMemory directory) {
        return Optional.of(housekeeping.scratch.memory(job));
    }

    @Override
    public Optional<String> topology(NodePath.Topology file) {
        return discover(file).join();
    }

    private CompletableFuture<Optional<String>> discover(NodePath.Topology file) {
        return housekeeping.topology.provide(file.library(), world.variable("LD_LIBRARY_PATH", ""));
    }
}
