package jlaunch.core.cluster;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.control.binding.Inventory;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Command;

/** Questions to proxies that come before a launch's plan. Each is answered, with nothing if its node is lost. */
final class Inquiries {
    private final Nodes nodes;
    private final Map<Integer, Queue<Consumer<Optional<Inventory>>>> counting = new HashMap<>();
    private final Map<Integer, Queue<IntConsumer>> portless = new HashMap<>();

    Inquiries(Nodes nodes) {
        this.nodes = nodes;
    }

    void count(Roster.Entry node, Command.Count question, Consumer<Optional<Inventory>> answer) {
        if (!counting.containsKey(node.number())) {
            nodes.send(new int[] {node.number()}, question);
        }
        waiting(counting, node.number()).add(answer);
        if (node.loss() != null) {
            lost(node.number());
        }
    }

    void counted(int node, Optional<Inventory> inventory) {
        Queue<Consumer<Optional<Inventory>>> askers = waiting(counting, node);
        counting.remove(node);
        askers.forEach(answer -> answer.accept(inventory));
    }

    /** The node must be up. 0 stands for no port. */
    void findPort(Roster.Entry node, IntConsumer answer) {
        waiting(portless, node.number()).add(answer);
        nodes.send(new int[] {node.number()}, new Command.FindPort());
    }

    void foundPort(int node, int port) {
        IntConsumer answer = waiting(portless, node).poll();
        if (answer != null) {
            answer.accept(port);
        }
    }

    void lost(int node) {
        counted(node, Optional.empty());
        while (!waiting(portless, node).isEmpty()) {
            foundPort(node, 0);
        }
    }

    private static <T> Queue<T> waiting(Map<Integer, Queue<T>> byNode, int node) {
        return byNode.computeIfAbsent(node, _ -> new ArrayDeque<>());
    }
}
