package jlaunch.api;

import java.util.Optional;

/**
 * What a scheduler tells the hooks that run {@code jlaunch --prolog} on one of a job's nodes.
 *
 * @param launch the same on all nodes of one launch, and different for the next: a job's and a step's number
 * @param nodeName the scheduler's name for this node, where that may differ from the host name
 * @param beforeTask whether the hook's output sets a task's variables, so that a bare {@code --prolog} exports them
 * @param localRank that task's place on the node, if the scheduler says
 * @param hostsHidden whether the job may have hosts that {@link ResourceManager#detect} cannot see from here
 */
public record PrologContext(
        String launch,
        Optional<String> nodeName,
        boolean beforeTask,
        Optional<LocalRank> localRank,
        boolean hostsHidden) {

    /** One of the {@code count} tasks of a launch on this node, numbered from 0. */
    public record LocalRank(int index, int count) {}

    public static PrologContext of(String launch) {
        return new PrologContext(launch, Optional.empty(), false, Optional.empty(), false);
    }

    public PrologContext withNodeName(String name) {
        return new PrologContext(launch, Optional.of(name), beforeTask, localRank, hostsHidden);
    }

    public PrologContext withBeforeTask(boolean value) {
        return new PrologContext(launch, nodeName, value, localRank, hostsHidden);
    }

    public PrologContext withLocalRank(int index, int count) {
        return new PrologContext(launch, nodeName, beforeTask, Optional.of(new LocalRank(index, count)), hostsHidden);
    }

    public PrologContext withHostsHidden(boolean value) {
        return new PrologContext(launch, nodeName, beforeTask, localRank, value);
    }
}
