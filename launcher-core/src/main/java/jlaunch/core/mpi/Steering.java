package jlaunch.core.mpi;

import jlaunch.control.protocol.Fabric;

/**
 * A fabric for a library to run on, alike on all nodes.
 *
 * @param asked whether {@code --fabric} or the site file names it
 * @param needed whether the library must be told: {@code --fabric} was given, or some node would take another
 */
public record Steering(MpiLibrary mpi, Fabric fabric, boolean asked, boolean needed, Adapters adapters, String reason) {
    /** Whose the chosen ports are, as far as libraries make a difference. */
    public enum Adapters {
        /** All of them Mellanox's, which UCX is made for. */
        MELLANOX,
        /** Some Soft-RoCE, whose completion queues are too short for libfabric's verbs provider. */
        SOFT_ROCE,
        OTHER
    }

    /** For nodes that have no fabric, where nothing needs saying. */
    public static Steering none(MpiLibrary mpi, String reason) {
        return new Steering(mpi, Fabric.TCP, false, false, Adapters.OTHER, reason);
    }

    boolean isMellanox() {
        return adapters == Adapters.MELLANOX;
    }
}
