package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Decoder;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Line;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;
import jlaunch.proxy.pmix.link.Requests;

/** Serves what one job's PMIx clients ask of their host, with the same job services as PMI. No I/O. */
final class PmixRequests implements Requests {
    private static final int HIGHEST_SIGNAL = 64;

    final JobWorlds worlds;
    final Meetings meetings;

    /** The members of the groups that have one on this node, by name. */
    final Map<String, List<PmixProc>> groups = new LinkedHashMap<>();

    private final JobServices job;
    private final int node;
    private final Peer here;
    private final Runnable onEvent;
    private final PublishedNames names;
    private int groupsMade;

    /** {@code onEvent} runs when a rank has raised an event, which the library keeps. */
    PmixRequests(JobWorlds worlds, JobServices job, int node, Peer here, Runnable onEvent) {
        this.worlds = worlds;
        this.job = job;
        this.node = node;
        this.here = here;
        this.onEvent = onEvent;
        meetings = new Meetings(worlds, job);
        names = new PublishedNames(job);
    }

    void initialised(PmixProc proc) {
        traced(proc, "init").attendance().initialised(proc.rank());
    }

    @Override
    public void finalised(PmixProc proc, Consumer<Reply> done) {
        traced(proc, "finalize").attendance().finalised(proc.rank());
        done.accept(Reply.DONE);
    }

    /** In a job that survives failures, an abort of some of the ranks ends those alone. */
    @Override
    public void abort(PmixProc proc, int code, String message, List<PmixProc> targets, Consumer<Reply> done) {
        WorldSpec spec = traced(proc, "abort " + code).spec();
        boolean partial = !targets.isEmpty()
                && targets.size() < spec.map().size()
                && targets.stream().noneMatch(PmixProc::isAll);
        if (spec.pmix().tolerant() && partial) {
            signal(targets, Signals.KILL, done);
        } else {
            job.mpiAbort(spec.number(), proc.rank(), code, message);
            done.accept(Reply.DONE);
        }
    }

    /** Open MPI 5 prints its error messages through its launcher. */
    @Override
    public void log(PmixProc proc, Info messages, Consumer<Reply> done) {
        WorldSpec spec = traced(proc, "log").spec();
        for (PmixValue entry : messages.entries()) {
            String text = entry.item(0).text();
            if (entry.item(0).type() == Pmix.STRING && !text.isEmpty() && !proc.isAll()) {
                job.print(
                        spec,
                        proc.rank(),
                        !entry.text().equals(Key.LOG_STDOUT),
                        text.endsWith("\n") ? text : text + "\n");
            }
        }
        done.accept(Reply.DONE);
    }

    @Override
    public void exchange(Collective kind, List<PmixProc> procs, byte[] data, Consumer<Reply> done) {
        String what = switch (kind) {
            case FENCE -> "fence";
            case CONNECT -> "connect";
            case DISCONNECT -> "disconnect";
        };
        meet(what, procs, data, done);
    }

    @Override
    public void construct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done) {
        byte[] share = GroupShares.of((long) node << 24 | ++groupsMade, directives);
        meet("construct " + group, procs, share, all -> {
            if (all.ok()) {
                GroupShares shares = GroupShares.read(procs, all.value().data());
                groups.put(group, shares.members());
                done.accept(new Reply(Pmix.SUCCESS, shares.results().entries()));
            } else {
                done.accept(all);
            }
        });
    }

    /** The library does not wait for a group that it takes to be local, and so its other nodes do not meet. */
    @Override
    public void destruct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done) {
        groups.remove(group);
        if (directives.isOn(Key.GROUP_LOCAL_ONLY)) {
            done.accept(Reply.DONE);
        } else {
            meet("destruct " + group, procs, new byte[0], all -> done.accept(all.ok() ? Reply.DONE : all));
        }
    }

    /** A whole world's information is registered here already. */
    @Override
    public void fetch(PmixProc proc, Consumer<Reply> done) {
        traced(proc, "fetch");
        if (proc.isAll() || !worlds.hasAll(List.of(proc))) {
            done.accept(Reply.NOT_FOUND);
        } else {
            peer(worlds.nodesOf(List.of(proc)).first()).fetch(proc, done);
        }
    }

    @Override
    public void spawn(PmixProc proc, Info directives, List<PmixValue> apps, Consumer<Reply> done) {
        PmixWorld parent = traced(proc, "spawn");
        List<Call.Program> programs = new ArrayList<>();
        apps.forEach(app -> programs.add(SpawnedApp.program(app, directives, parent.settings())));
        job.call(
                new Call.Spawn(parent.spec().number(), proc.rank(), programs, Map.of()),
                result -> done.accept(result.ok() ? Reply.of(PmixValue.of(result.data())) : Reply.NOT_FOUND));
    }

    @Override
    public void publish(PmixProc proc, Info info, Consumer<Reply> done) {
        traced(proc, "publish " + PublishedNames.keys(info));
        names.publish(proc, info, done);
    }

    @Override
    public void lookUp(PmixProc proc, List<String> keys, Info directives, Consumer<Reply> done) {
        traced(proc, "lookup " + keys);
        names.lookUp(keys, directives, done);
    }

    @Override
    public void unpublish(PmixProc proc, List<String> keys, Consumer<Reply> done) {
        traced(proc, "unpublish " + keys);
        names.unpublish(proc, keys, done);
    }

    /** An event reaches no further than its job, whatever its range. */
    @Override
    public void announce(PmixEvent event, Consumer<Reply> done) {
        traced(event.source(), "event " + event.code());
        onEvent.run();
        List<PmixProc> targets = new ArrayList<>();
        switch (event.range()) {
            case Pmix.RANGE_RM, Pmix.RANGE_LOCAL, Pmix.RANGE_PROC_LOCAL -> {}
            case Pmix.RANGE_NAMESPACE ->
                targets.add(PmixProc.allOf(event.source().world()));
            case Pmix.RANGE_CUSTOM ->
                event.info().get(Key.EVENT_CUSTOM_RANGE).ifPresent(range -> targets.addAll(range.procs()));
            default -> targets.addAll(worlds.everybody());
        }
        targets.removeIf(target -> !worlds.hasAll(List.of(target)));
        for (int other : worlds.nodesOf(targets)) {
            if (other != node) {
                peer(other).deliver(event.addressedTo(targets), Line.UNHEARD);
            }
        }
        done.accept(Reply.DONE);
    }

    /** Without targets, it is for the caller's world. */
    @Override
    public void control(PmixProc proc, List<PmixProc> targets, Info directives, Consumer<Reply> done) {
        traced(proc, "job control");
        long signal = signalOf(directives);
        if (signal == 0) {
            done.accept(Reply.NOT_SUPPORTED);
        } else if (signal < 0 || signal > HIGHEST_SIGNAL) {
            done.accept(new Reply(Pmix.ERR_BAD_PARAM, List.of()));
        } else {
            signal(targets.isEmpty() ? List.of(PmixProc.allOf(proc.world())) : targets, (int) signal, done);
        }
    }

    /** Gives the {@code pmix_proc_info_t} of a world's ranks, rising. */
    void describe(String world, boolean localOnly, Consumer<List<PmixValue>> done) {
        SortedSet<Integer> nodes =
                localOnly ? new TreeSet<>(List.of(node)) : worlds.nodesOf(List.of(PmixProc.allOf(world)));
        onAll(nodes, (peer, answer) -> peer.describe(world, answer), replies -> {
            List<PmixValue> rows = new ArrayList<>();
            replies.forEach(reply -> rows.addAll(reply.values()));
            rows.sort((a, b) -> Long.compare(a.item(0).number(), b.item(0).number()));
            done.accept(rows);
        });
    }

    private static long signalOf(Info directives) {
        if (directives.isOn(Key.JOB_CTRL_KILL)) {
            return Signals.KILL;
        } else if (directives.isOn(Key.JOB_CTRL_TERMINATE)) {
            return Signals.TERM;
        } else if (directives.isOn(Key.JOB_CTRL_PAUSE)) {
            return Signals.STOP;
        }
        return directives.isOn(Key.JOB_CTRL_RESUME) ? Signals.CONT : directives.number(Key.JOB_CTRL_SIGNAL, 0);
    }

    private void signal(List<PmixProc> targets, int signal, Consumer<Reply> done) {
        if (worlds.hasAll(targets)) {
            onAll(
                    worlds.nodesOf(targets),
                    (peer, answer) -> peer.signal(targets, signal, answer),
                    _ -> done.accept(Reply.DONE));
        } else {
            done.accept(Reply.NOT_FOUND);
        }
    }

    private void onAll(SortedSet<Integer> nodes, BiConsumer<Peer, Consumer<Reply>> call, Consumer<List<Reply>> done) {
        Gather.all(List.copyOf(nodes), (Integer each, Consumer<Reply> answer) -> call.accept(peer(each), answer), done);
    }

    private Peer peer(int number) {
        return number == node
                ? here
                : new Peer.Sender((message, done) -> job.call(
                        new Call.Forward(number, message.toBytes()),
                        result -> done.accept(result.ok() ? Reply.read(new Decoder(result.data())) : Reply.NOT_FOUND)));
    }

    /** Waits for the nodes of all these processes, and gives the bytes that they brought. */
    private void meet(String what, List<PmixProc> procs, byte[] data, Consumer<Reply> done) {
        if (!worlds.hasAll(procs)) {
            done.accept(Reply.NOT_FOUND);
            return;
        }
        traced(procs.getFirst(), what + " of " + procs.size() + " with " + data.length + " bytes");
        meetings.enter(what, procs, data, all -> done.accept(Reply.of(PmixValue.of(all))));
    }

    /** Finds a request's world, and traces the request if that world asks for it. */
    private PmixWorld traced(PmixProc proc, String request) {
        PmixWorld world = worlds.of(proc);
        if (world.spec().isTraced()) {
            String who = proc.isAll() ? "all" : world.spec().label(proc.rank());
            job.notice(Event.Notice.Kind.REPORT, "PMIx [" + who + "] " + request);
        }
        return world;
    }
}
