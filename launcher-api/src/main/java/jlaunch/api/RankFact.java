package jlaunch.api;

/** What a variable can tell a rank about its place in the launch. Nodes count from 0, in the order of their first ranks. */
public enum RankFact {
    RANK,
    RANKS,
    LOCAL_RANK,
    LOCAL_RANKS,
    /** The numbers of the ranks on its node: {@code 0,2,4}. */
    LOCAL_RANK_LIST,
    NODE,
    NODES,
    /** The hosts, as {@link Hostlist#fold} writes them. */
    NODE_LIST,
    /** How many ranks each node has: {@code 8(x2),4}. */
    RANKS_BY_NODE
}
