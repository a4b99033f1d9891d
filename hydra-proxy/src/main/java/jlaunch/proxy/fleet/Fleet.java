package jlaunch.proxy.fleet;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.Hostlist;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import jlaunch.proxy.Version;
import jlaunch.proxy.io.Children;
import jlaunch.proxy.io.Deadline;
import jlaunch.proxy.io.EventLoop;
import jlaunch.proxy.linux.Signals;
import jlaunch.proxy.protocol.Command;
import jlaunch.proxy.protocol.Event;
import jlaunch.proxy.protocol.Subtree;
import jlaunch.proxy.wire.Channel;
import jlaunch.proxy.wire.Decoder;
import jlaunch.proxy.wire.Encoder;
import jlaunch.proxy.wire.Secret;
import org.jspecify.annotations.Nullable;

/**
 * The remote proxies below this process: starts them, routes messages to and from them, and ends them.
 *
 * <p>Past the fan-out limit the hosts are cut into branches of consecutive nodes. Only the first proxy of a branch is
 * started from here; it starts the rest with a fleet of its own. Every node ends up either {@link Event.Ready} or
 * {@link Event.Lost}.
 */
public final class Fleet implements Nodes {
    /** How long a lost proxy's start command gets to say why. */
    private static final int LAST_WORDS_MILLIS = 30;

    /** How long proxies and their start commands get to end by themselves. */
    private static final int CLOSE_MILLIS = 5000;

    /** The same when a node has been lost, whose start command may never notice. */
    private static final int CLOSE_AFTER_LOSS_MILLIS = 1000;

    private final EventLoop loop;
    private final Subtree subtree;
    private final ProxyLauncher launcher;
    private final Listener listener;
    private final Secret secret;
    private final Starter starter;
    private final Deadline deadline;
    private final int branchSize;
    private final List<Branch> branches = new ArrayList<>();
    private final Map<String, Branch> byHost = new HashMap<>();
    private final List<Runnable> losses = new ArrayList<>();
    private @Nullable Reception reception;
    private @Nullable Runnable onClosed;
    private boolean closing;
    private int awaited;
    private int connected;

    public Fleet(EventLoop loop, Children children, Subtree subtree, ProxyLauncher launcher, Listener listener) {
        this.loop = loop;
        this.subtree = subtree;
        this.launcher = launcher;
        this.listener = listener;
        secret = launcher.secretVariable()
                .map(name -> Secret.fromCookie(name, subtree.environment()))
                .orElseGet(Secret::random);
        starter = new Starter(loop, children, secret, this::startEnded);
        deadline = new Deadline(loop);
        int size = subtree.hosts().size();
        branchSize =
                launcher.worksFromAnyNode() ? Math.ceilDiv(size, subtree.way().fanOut()) : 1;
        for (int first = 0; first < size; first += branchSize) {
            branches.add(new Branch(first, Math.min(size, first + branchSize)));
            byHost.put(branches.getLast().host, branches.getLast());
        }
    }

    /** The commands that {@link #start} runs, short of the port, which is only known then. */
    public List<StartCommand> commands() {
        return launcher.commands(request(addresses(), "PORT"));
    }

    public void start(Consumer<String> trace) {
        List<InetAddress> addresses = addresses();
        reception = new Reception(loop, subtree.way(), addresses, secret, branches.size(), this::arrived);
        ProxyRequest request = request(addresses, Integer.toString(reception.port()));
        trace.accept("control port " + reception.port() + "; proxy command: " + String.join(" ", request.proxy()));
        awaited = branches.size();
        deadline.set(subtree.way().startSeconds() * 1000L, this::startTimedOut);
        launcher.start(request, starter);
    }

    private List<InetAddress> addresses() {
        String network = subtree.way().network();
        return launcher.pretendsHosts() && network.isEmpty()
                ? List.of(InetAddress.getLoopbackAddress())
                : CallbackAddresses.choose(network);
    }

    private ProxyRequest request(List<InetAddress> addresses, String port) {
        Subtree.Way way = subtree.way();
        List<String> offered = addresses.stream().map(CallbackAddresses::text).toList();
        return new ProxyRequest(
                branches.stream().map(branch -> branch.host).toList(),
                subtree.users(),
                ProxyArguments.command(way, offered, port, launcher.secretVariable()),
                subtree.environment(),
                way.executable().isEmpty() ? Optional.empty() : Optional.of(way.executable()),
                way.extraArguments());
    }

    @Override
    public void send(int[] nodes, Command command) {
        send(nodes, command.encode());
    }

    /** Sends an encoded command to those of the nodes that are in this fleet: one message a branch. */
    public void send(int[] nodes, byte[] command) {
        int end = indexOf(nodes, subtree.firstNode() + subtree.hosts().size());
        for (int from = indexOf(nodes, subtree.firstNode()); from < end; ) {
            Branch branch = branches.get((nodes[from] - subtree.firstNode()) / branchSize);
            int to = indexOf(nodes, subtree.firstNode() + branch.end);
            branch.send(Arrays.copyOfRange(nodes, from, to), command);
            from = to;
        }
    }

    /** The position of the first of the rising nodes that is not below the given one. */
    static int indexOf(int[] nodes, int node) {
        int found = Arrays.binarySearch(nodes, node);
        return found >= 0 ? found : -found - 1;
    }

    /** Ends every proxy, and runs the action when they and their start commands are gone or have been given up on. */
    public void close(Runnable action) {
        closing = true;
        onClosed = action;
        stopReceiving();
        boolean anyLost = false;
        for (Branch branch : branches) {
            anyLost |= branch.channel == null;
            branch.send(new int[] {subtree.firstNode() + branch.first}, new Command.Shutdown().encode());
        }
        starter.signal(host -> branch(host).isEmpty() || branch(host).get().channel == null, Signals.TERM);
        deadline.set(anyLost ? CLOSE_AFTER_LOSS_MILLIS : CLOSE_MILLIS, () -> {
            starter.signal(_ -> true, Signals.KILL);
            finishClosing();
        });
        checkClosed();
    }

    private Optional<Branch> branch(String host) {
        return Optional.ofNullable(byHost.get(host));
    }

    private void checkClosed() {
        if (closing && connected == 0 && starter.isIdle()) {
            finishClosing();
        }
    }

    private void finishClosing() {
        Runnable action = onClosed;
        onClosed = null;
        if (action != null) {
            deadline.clear();
            branches.forEach(Branch::hangUp);
            starter.close();
            action.run();
        }
    }

    private void stopReceiving() {
        if (reception != null) {
            reception.close();
            deadline.clear();
        }
    }

    private void arrived(Channel channel, String host, String version) {
        Branch branch = byHost.get(host);
        if (branch == null || !branch.awaited) {
            channel.close(); // The same proxy, calling on a second address.
        } else if (!version.equals(Version.NUMBER)) {
            channel.close();
            branch.lose(
                    host + " has jlaunch " + version + " at " + subtree.way().program() + ", but this is "
                            + Version.NUMBER + "; install the same version on every node");
        } else {
            branch.welcome(channel);
        }
    }

    private void startEnded(List<String> hosts, String words) {
        List<Branch> missing = new ArrayList<>();
        for (String host : hosts) {
            branch(host).ifPresent(branch -> {
                branch.lastWords = "; " + words;
                if (branch.awaited) {
                    missing.add(branch);
                }
            });
        }
        String message = "cannot start on " + fold(missing) + ": " + words;
        missing.forEach(branch -> branch.lose(message));
        checkClosed();
    }

    private void reportLosses() {
        while (!losses.isEmpty()) {
            losses.removeFirst().run();
        }
    }

    private void startTimedOut() {
        List<Branch> missing =
                branches.stream().filter(branch -> branch.awaited).toList();
        String message = fold(missing) + " did not call back within "
                + subtree.way().startSeconds() + " s of being started through " + launcher.name()
                + " (--start-timeout changes that)" + starter.said(missing.getFirst().host);
        missing.forEach(branch -> branch.lose(message));
    }

    private static String fold(List<Branch> some) {
        return Hostlist.fold(some.stream().map(branch -> branch.host).toList());
    }

    /** A proxy started from here, and the nodes behind it: the subtree's hosts from {@code first} up to {@code end}. */
    private final class Branch implements Channel.Listener {
        final int first;
        final int end;
        final String host;
        boolean awaited = true;
        String lastWords = "";

        @Nullable
        Channel channel;

        Branch(int first, int end) {
            this.first = first;
            this.end = end;
            host = subtree.hosts().get(first);
        }

        void welcome(Channel opened) {
            channel = opened;
            connected++;
            opened.listen(this);
            opened.send(new Encoder().number(subtree.firstNode() + first).toBytes());
            if (end - first > 1) {
                Command adopt = new Command.Adopt(subtree.part(first + 1, end));
                send(new int[] {subtree.firstNode() + first}, adopt.encode());
            }
            stopAwaiting();
        }

        /** Two frames, so that the command's bytes are shared by all branches. */
        void send(int[] nodes, byte[] command) {
            if (channel != null) {
                channel.send(new Encoder().rising(nodes).toBytes(), command);
            }
        }

        @Override
        public void received(Channel from, byte[] payload) {
            Decoder in = new Decoder(payload);
            int node = in.number(subtree.firstNode() + first, subtree.firstNode() + end - 1);
            Event event = Event.read(in);
            if (event instanceof Event.Failed || event instanceof Event.Signalled) {
                reportLosses(); // They came first, and may be the cause.
            }
            if (!closing) {
                listener.accept(node, event);
            }
        }

        @Override
        public void closed(Channel from, String why) {
            hangUp();
            if (closing) {
                checkClosed();
            } else {
                losses.add(() -> {
                    String words = lastWords.isEmpty() ? starter.said(host) : lastWords;
                    lose("lost the proxy on " + host + " (" + why + ")" + words);
                });
                loop.after(LAST_WORDS_MILLIS, Fleet.this::reportLosses);
            }
        }

        void hangUp() {
            if (channel != null) {
                channel.close();
                channel = null;
                connected--;
            }
        }

        void lose(String message) {
            stopAwaiting();
            for (int i = first; i < end && !closing; i++) {
                listener.accept(subtree.firstNode() + i, new Event.Lost(message));
            }
        }

        private void stopAwaiting() {
            if (awaited && --Fleet.this.awaited == 0 && !closing) {
                stopReceiving();
            }
            awaited = false;
        }
    }
}
