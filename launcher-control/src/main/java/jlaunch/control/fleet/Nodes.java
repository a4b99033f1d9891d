package jlaunch.control.fleet;

import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;

/** The way to a set of numbered nodes, wherever their proxies run. */
public interface Nodes {
    /** Sends a command, encoded at most once, to the nodes with these rising numbers. */
    void send(int[] nodes, Command.ForProxy command);

    /** Takes what the nodes send. */
    interface Listener {
        void accept(int node, Event event);
    }
}
