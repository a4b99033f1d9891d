package jlaunch.proxy.node;

import java.util.Arrays;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.AlreadyStarted;
import jlaunch.control.fleet.Callback;
import jlaunch.control.fleet.FenceGather;
import jlaunch.control.fleet.Fleet;
import jlaunch.control.fleet.Outreach;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.fleet.ProxyArguments;
import jlaunch.control.fleet.RealOutreach;
import jlaunch.control.fleet.StandingGather;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.Join;
import jlaunch.platform.io.SignalTrap;
import jlaunch.platform.linux.Limit;
import jlaunch.proxy.rank.Machine;
import org.jspecify.annotations.Nullable;

/**
 * A proxy in a process of its own: calls its launcher back, serves it, relays for the proxies that it was told to
 * adopt, and ends when told to or when the connection drops. It ends with status 0 either way, because some schedulers
 * end the user's whole job over a failed task.
 */
public final class ProxyMain implements Channel.Listener, Command.Handler {
    private final EventLoop loop;
    private final Children children;
    private final Channel launcher;
    private final Secret secret;
    private final int number;
    private final Environment environment;
    private final Proxy proxy;
    private @Nullable Fleet fleet;
    private @Nullable FenceGather gather;
    private @Nullable StandingGather standings;
    private int @Nullable [] addressees;
    private boolean closing;

    private ProxyMain(
            EventLoop loop,
            Children children,
            Channel launcher,
            Secret secret,
            int number,
            String host,
            Machine machine,
            Invocation call) {
        this.loop = loop;
        this.launcher = launcher;
        this.secret = secret;
        this.number = number;
        environment = call.environment();
        this.children = children;
        launcher.listen(this);
        proxy = new Proxy(new Node(
                loop,
                children,
                number,
                host,
                call.environment(),
                false,
                machine,
                _ -> Heritage.NONE,
                event -> passUp(number, event)));
        SignalTrap.install(loop, call, SignalTrap.FORWARDED, signal -> passUp(number, new Event.Signalled(signal)));
    }

    public static int run(Invocation invocation, EventLoop loop, Children children) {
        ProxyArguments arguments = ProxyArguments.parse(invocation.arguments(), invocation.environment());
        Limit.NOFILE.setSoft(Limit.NOFILE.hard());
        Secret secret = arguments
                .secretVariable()
                .map(name -> Secret.fromCookie(name, invocation.environment()))
                .orElseGet(() -> SecretInput.read(arguments));
        Machine machine = new Machine(arguments.sysroot(), arguments.host());
        Callback callback = new Callback(
                loop,
                arguments,
                secret,
                (channel, number) ->
                        new ProxyMain(loop, children, channel, secret, number, arguments.host(), machine, invocation));
        callback.start();
        loop.run();
        callback.rethrowFailure();
        return 0;
    }

    /** A command is two frames: the nodes that it is for, then the command. */
    @Override
    public void received(Channel channel, byte[] payload) {
        int[] nodes = addressees;
        addressees = nodes == null ? new Decoder(payload).rising() : null;
        if (nodes == null) {
            return;
        }
        if (fleet != null) {
            fleet.send(nodes, payload);
        }
        Command command = Command.decode(payload);
        if (command instanceof Command.Stop && gather != null) {
            gather.abandon(command.job());
        }
        if (Arrays.binarySearch(nodes, number) >= 0) {
            command.deliver(this);
        }
    }

    @Override
    public void shutdown(Command.Shutdown command) {
        close();
    }

    @Override
    public void forProxy(Command.ForProxy command) {
        command.deliver(proxy);
    }

    @Override
    public void closed(Channel channel, String why) {
        close();
    }

    @Override
    public void adopt(Command.Adopt command) {
        Subtree subtree = command.subtree().over(environment);
        int end = subtree.firstNode() + subtree.hosts().size();
        gather = new FenceGather(number, end);
        standings = new StandingGather(loop, merged -> launcher.send(merged.encode(number)));
        Consumer<LaunchException> failed = error -> {
            for (int node = subtree.firstNode(); node < end; node++) {
                passUp(node, new Event.Lost(error.reason()));
            }
        };
        String name = subtree.way().launcher();
        Outreach outreach = new RealOutreach(loop, children);
        loop.offload(
                () -> command.running()
                        ? new Fleet(loop, outreach, subtree, new AlreadyStarted(name), secret, this::passUp)
                        : new Fleet(
                                loop,
                                outreach,
                                subtree,
                                new Plugins(subtree.environment()).launcher(name),
                                this::passUp),
                made -> {
                    if (!closing) {
                        fleet = made;
                        made.start(_ -> {}, listening -> passUp(number, listening), failed);
                    }
                },
                failed);
    }

    private void passUp(int node, Event event) {
        if (event instanceof Event.FenceIn entry && gather != null) {
            gather.enter(entry).ifPresent(merged -> launcher.send(merged.encode(number)));
        } else if (event instanceof Event.Standing answer && standings != null) {
            standings.add(answer);
        } else {
            launcher.send(event.encode(node));
        }
    }

    private void close() {
        if (!closing) {
            closing = true;
            Runnable both = new Join(2, loop::stop);
            proxy.close(both);
            if (fleet == null) {
                both.run();
            } else {
                fleet.close(both);
            }
        }
    }
}
