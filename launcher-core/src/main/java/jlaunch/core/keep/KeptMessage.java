package jlaunch.core.keep;

/**
 * The first value of each frame between a keeper and a launch that has attached to it. Before any frame, the launch sends
 * its stdin as a descriptor. A connection is one job, whose number the keeper fills in.
 */
enum KeptMessage {
    /** To the keeper: the sender's version, a ticket, and a map request. */
    PLACE,
    /** To the keeper: lend the stdin to the local proxy. */
    LEND_STDIN,
    /** To the keeper: nodes, and a command for them. */
    COMMAND,
    /** To the keeper: only output is left, so the slots are free. */
    RELEASE,
    /** From the keeper: a ticket and its grant. */
    GRANTED,
    /** From the keeper: a ticket, whether the fault is the user's, and why. */
    REFUSED,
    /** From the keeper: a node and its event. */
    EVENT
}
