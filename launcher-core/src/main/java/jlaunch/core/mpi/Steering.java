package jlaunch.core.mpi;

import jlaunch.control.protocol.Fabric;

/**
 * A fabric for a library to run on, alike on all nodes.
 *
 * @param asked whether {@code --fabric} or the site file names it
 * @param needed whether the library must be told: {@code --fabric} was given, or some node would take another
 * @param mellanox whether every chosen port is one that UCX is made for
 */
public record Steering(MpiLibrary mpi, Fabric fabric, boolean asked, boolean needed, boolean mellanox, String reason) {}
