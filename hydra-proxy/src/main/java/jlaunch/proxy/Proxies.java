package jlaunch.proxy;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.FabricReport;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.Spool;
import jlaunch.proxy.fabric.FabricProbe;
import jlaunch.proxy.helper.VerbsTrial;
import jlaunch.proxy.node.Node;
import jlaunch.proxy.node.Proxy;
import jlaunch.proxy.node.ProxyMain;
import jlaunch.proxy.rank.Machine;

/** This module's one entry: starts a proxy, or lends its view of the node to a prolog, which has none. */
public final class Proxies {
    private Proxies() {}

    /** Makes this process a proxy until its launcher has done with it, and returns the exit status. */
    public static int serve(Invocation invocation, EventLoop loop, Children children) {
        return ProxyMain.run(invocation, loop, children);
    }

    /** Blocks. The sysroot is empty for the real machine. */
    public static FabricReport probe(String sysroot) {
        return FabricProbe.probe(sysroot);
    }

    /** The same, with the checks that are too slow for a launch. */
    public static FabricReport examine(String sysroot) {
        return FabricProbe.examine(sysroot);
    }

    /** Gives {@link jlaunch.control.protocol.Findings#trials}. Blocks. */
    public static Map<String, String> tryAdapters(FabricReport node, Children children, Environment environment) {
        return VerbsTrial.run(node, children, environment);
    }

    /** Where a proxy inside the launcher sends its events, and output whose first bytes are still in the kernel. */
    public record Listener(Consumer<Event> events, BiConsumer<Spool, Event.Output> bulk) {}

    /** A proxy inside the launcher's JVM. */
    public static final class Inside {
        private final Proxy proxy;

        public Inside(
                EventLoop loop,
                Children children,
                int number,
                String host,
                Environment environment,
                String sysroot,
                IntFunction<Heritage> heritage,
                Listener listener) {
            Node.Upstream launcher = new Node.Upstream() {
                @Override
                public void accept(Event event) {
                    listener.events.accept(event);
                }

                @Override
                public void acceptBulk(Spool bulk, Event.Output rest) {
                    listener.bulk.accept(bulk, rest);
                }
            };
            proxy = new Proxy(new Node(
                    loop, children, number, host, environment, true, new Machine(sysroot, host), heritage, launcher));
        }

        public void handle(Command.ForProxy command) {
            command.deliver(proxy);
        }

        /** Gives it a descriptor, to keep, that is to be the stdin of a job that starts next. */
        public void lendStdin(int job, int fd) {
            proxy.lendStdin(job, fd);
        }

        /** Kills whatever still runs, cleans up, and runs the action. */
        public void close(Runnable action) {
            proxy.close(action);
        }
    }
}
