package jlaunch.core.mpi;

/** A variable that jlaunch fills in for the ranks, and why. */
public record Setting(String name, String value, String reason) {}
