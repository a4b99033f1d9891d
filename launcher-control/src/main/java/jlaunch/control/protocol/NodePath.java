package jlaunch.control.protocol;

import java.util.Optional;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** A variable's value that only its node can give: the path of something that the proxy provides for the job. */
public sealed interface NodePath {
    /** Provides what a path leads to. Nothing leaves the variable unset. */
    interface Provider {
        Optional<String> directoryWith(DirectoryWith file);

        Optional<String> sharedMemory(SharedMemory directory);

        Optional<String> topology(Topology file);
    }

    Optional<String> providedBy(Provider node);

    /** What stands for the path where a plan is shown. */
    String describe();

    void write(Encoder out);

    static NodePath read(Decoder in) {
        return switch (in.number()) {
            case 0 -> new DirectoryWith(in.string(), in.string());
            case 1 -> new SharedMemory();
            case 2 -> new Topology(in.string());
            default -> throw Decoder.malformed();
        };
    }

    /** A private directory that has this file in it. */
    record DirectoryWith(String name, String content) implements NodePath {
        @Override
        public Optional<String> providedBy(Provider node) {
            return node.directoryWith(this);
        }

        @Override
        public String describe() {
            return "<private directory>";
        }

        @Override
        public void write(Encoder out) {
            out.number(0).string(name).string(content);
        }
    }

    /** A private directory in shared memory. It exists once a rank has called the PMIx server. */
    record SharedMemory() implements NodePath {
        @Override
        public Optional<String> providedBy(Provider node) {
            return node.sharedMemory(this);
        }

        @Override
        public String describe() {
            return "<private shared memory>";
        }

        @Override
        public void write(Encoder out) {
            out.number(1);
        }
    }

    /** The node's topology, as this libhwloc finds it without its plug-ins. */
    record Topology(String library) implements NodePath {
        @Override
        public Optional<String> providedBy(Provider node) {
            return node.topology(this);
        }

        @Override
        public String describe() {
            return "<topology> by " + library;
        }

        @Override
        public void write(Encoder out) {
            out.number(2).string(library);
        }
    }
}
