package jlaunch.control.fleet;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import jlaunch.control.Version;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The remote proxies below this process: starts them, routes messages to and from them, and ends them.
 *
 * <p>Past the fan-out limit the hosts are cut into branches of consecutive nodes. Only the first proxy of a branch stays
 * connected; it relays for the rest with a fleet of its own. It starts them too if the launcher works from any node.
 * Otherwise they are started from here, and referred to it when they call. Every node ends up either {@link Event.Ready} or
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
    private final Outreach outreach;
    private final Subtree subtree;
    private final ProxyLauncher launcher;
    private final Listener listener;
    private final Secret secret;
    private final Starter starter;
    private final Deadline deadline;
    private final int branchSize;
    private final List<Branch> branches = new ArrayList<>();
    /** The hosts that are started from here, with their positions in the subtree. */
    private final Map<String, Integer> started = new LinkedHashMap<>();

    private final Set<String> awaited = new LinkedHashSet<>();
    private final List<Runnable> losses = new ArrayList<>();
    private Outreach.@Nullable Port reception;
    private @Nullable Runnable onClosed;
    private boolean closing;
    private int connected;

    public Fleet(EventLoop loop, Outreach outreach, Subtree subtree, ProxyLauncher launcher, Listener listener) {
        this(
                loop,
                outreach,
                subtree,
                launcher,
                launcher.secretVariable()
                        .map(name -> Secret.fromCookie(name, subtree.environment()))
                        .orElseGet(Secret::random),
                listener);
    }

    public Fleet(
            EventLoop loop,
            Outreach outreach,
            Subtree subtree,
            ProxyLauncher launcher,
            Secret secret,
            Listener listener) {
        this.loop = loop;
        this.outreach = outreach;
        this.subtree = subtree;
        this.launcher = launcher;
        this.listener = listener;
        this.secret = secret;
        starter = new Starter(loop, outreach, secret, this::startEnded);
        deadline = new Deadline(loop);
        int size = subtree.hosts().size();
        branchSize = Math.ceilDiv(size, subtree.way().fanOut());
        for (int first = 0; first < size; first += branchSize) {
            branches.add(new Branch(first, Math.min(size, first + branchSize)));
        }
        for (int i = 0; i < size; i += launcher.worksFromAnyNode() ? branchSize : 1) {
            started.put(subtree.hosts().get(i), i);
        }
    }

    /** The commands that {@link #start} runs, short of the port, which is only known then. */
    public List<StartCommand> commands() {
        return launcher.commands(request(addresses(), "PORT"));
    }

    /**
     * Starts the proxies. {@code listening} learns where they are awaited. After {@code failed}, which concerns them all,
     * the fleet is good only for closing.
     */
    public void start(Consumer<String> trace, Consumer<Event.Listening> listening, Consumer<LaunchException> failed) {
        awaited.addAll(started.keySet());
        deadline.set(subtree.way().startSeconds() * 1000L, this::startTimedOut);
        Consumer<LaunchException> giveUp = error -> {
            if (!closing) {
                stopReceiving();
                failed.accept(error);
            }
        };
        loop.offload(
                this::addresses,
                addresses -> {
                    try {
                        if (!closing && !awaited.isEmpty()) {
                            listening.accept(listenAndStart(addresses, trace, giveUp));
                        }
                    } catch (LaunchException e) {
                        giveUp.accept(e);
                    }
                },
                giveUp);
    }

    private Event.Listening listenAndStart(
            List<InetAddress> addresses, Consumer<String> trace, Consumer<LaunchException> failed) {
        reception = outreach.listen(subtree.way(), addresses, secret, started.size(), this::arrived);
        int port = reception.number();
        ProxyRequest request = request(addresses, Integer.toString(port));
        trace.accept("control port " + port + "; proxy command: " + String.join(" ", request.proxy()));
        starter.start(launcher, request, failed, this::checkClosed);
        return new Event.Listening(texts(addresses), port);
    }

    private List<InetAddress> addresses() {
        Optional<String> network = subtree.way().network();
        return launcher.pretendsHosts() && network.isEmpty()
                ? List.of(InetAddress.getLoopbackAddress())
                : outreach.addresses(network);
    }

    private static List<String> texts(List<InetAddress> addresses) {
        return addresses.stream().map(CallbackAddresses::text).toList();
    }

    private ProxyRequest request(List<InetAddress> addresses, String port) {
        Subtree.Way way = subtree.way();
        return new ProxyRequest(
                List.copyOf(started.keySet()),
                subtree.users(),
                ProxyArguments.command(way, texts(addresses), port, launcher.secretVariable()),
                subtree.environment(),
                way.executable(),
                way.extraArguments(),
                subtree.ports());
    }

    @Override
    public void send(int[] nodes, Command.ForProxy command) {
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
            branch.referral.close();
            branch.send(new int[] {subtree.firstNode() + branch.first}, new Command.Shutdown().encode());
        }
        starter.dismiss(host -> branch(host).isEmpty() || branch(host).get().channel == null, Signals.TERM);
        deadline.set(anyLost ? CLOSE_AFTER_LOSS_MILLIS : CLOSE_MILLIS, () -> {
            starter.dismiss(_ -> true, Signals.KILL);
            finishClosing();
        });
        checkClosed();
    }

    private Optional<Branch> branch(String host) {
        return Optional.ofNullable(started.get(host)).map(index -> branches.get(index / branchSize));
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
        }
        deadline.clear();
    }

    private void arrived(Channel channel, String host, String version) {
        Branch branch = branch(host).orElse(null);
        if (branch == null || (branch.host.equals(host) && !awaited.contains(host))) {
            channel.close(); // The same proxy, calling on a second address.
        } else if (!version.equals(Version.NUMBER)) {
            channel.close();
            lose(
                    host,
                    host + " has jlaunch " + version + " at " + subtree.way().program() + ", but this is "
                            + Version.NUMBER + "; install the same version on every node");
        } else if (branch.host.equals(host)) {
            branch.welcome(channel);
        } else {
            branch.referral.add(channel);
        }
        stopAwaiting(host);
    }

    private void stopAwaiting(String host) {
        if (awaited.remove(host) && awaited.isEmpty() && !closing) {
            stopReceiving();
        }
    }

    /** Reports the host as lost, and with the first of a branch all the rest. */
    private void lose(String host, String message) {
        stopAwaiting(host);
        int index = started.getOrDefault(host, 0);
        int end = index % branchSize == 0 ? branches.get(index / branchSize).end : index + 1;
        for (int i = index; i < end && !closing; i++) {
            listener.accept(subtree.firstNode() + i, new Event.Lost(message));
        }
    }

    private void startEnded(List<String> hosts, String words) {
        for (String host : hosts) {
            branch(host)
                    .filter(branch -> branch.host.equals(host))
                    .ifPresent(branch -> branch.lastWords = "; " + words);
        }
        List<String> missing = hosts.stream().filter(awaited::contains).toList();
        String message = "cannot start on " + Hostlist.fold(missing) + ": " + words;
        missing.forEach(host -> lose(host, message));
        checkClosed();
    }

    private void reportLosses() {
        while (!losses.isEmpty()) {
            losses.removeFirst().run();
        }
    }

    private void startTimedOut() {
        List<String> missing = List.copyOf(awaited);
        String message = Hostlist.fold(missing) + " did not call back within "
                + subtree.way().startSeconds() + " s of being started through " + launcher.name()
                + " (--start-timeout changes that)" + starter.said(missing.getFirst());
        missing.forEach(host -> lose(host, message));
    }

    /** A proxy connected to this process, and the nodes behind it: the subtree's hosts from {@code first} up to {@code end}. */
    private final class Branch implements Channel.Listener {
        final int first;
        final int end;
        final String host;
        final Referral referral = new Referral();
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
                Command adopt = new Command.Adopt(
                        subtree.part(first + 1, end, subtree.way().network().filter(CallbackAddresses::holdsElsewhere)),
                        !launcher.worksFromAnyNode());
                send(new int[] {subtree.firstNode() + first}, adopt.encode());
            }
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
            if (event instanceof Event.Listening listening) {
                referral.sendTo(listening);
            } else if (!closing) {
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
                    lose(host, "lost the proxy on " + host + " (" + why + ")" + words);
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
    }
}
