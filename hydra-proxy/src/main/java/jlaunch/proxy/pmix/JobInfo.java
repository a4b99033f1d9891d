package jlaunch.proxy.pmix;

import static jlaunch.proxy.pmix.link.Pmix.PROC_RANK;
import static jlaunch.proxy.pmix.link.Pmix.UINT16;
import static jlaunch.proxy.pmix.link.Pmix.UINT32;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;

/**
 * What a PMIx client can ask about its world, its apps, its nodes and its peers.
 *
 * <p>A key takes 552 bytes on its way into libpmix, so a large world's ranks on other nodes get none. The library
 * works out their host, node, local rank and node rank from the two maps, but only if it is given no key of any rank
 * along with them. Hence two parts.
 */
final class JobInfo {
    /** Up to this size, every rank's keys are on every node. */
    static final int SMALL_WORLD = 256;

    private final PmixWorld world;
    private final WorldSpec spec;
    private final JobWorlds job;
    private final String jobDirectory;
    private final String directory;

    JobInfo(PmixWorld world, JobWorlds job, String jobDirectory) {
        this.world = world;
        this.job = job;
        this.jobDirectory = jobDirectory;
        spec = world.spec();
        directory = jobDirectory + "/" + spec.number();
    }

    /** Those that the keys name below the job's. */
    List<String> directories() {
        List<String> all = new ArrayList<>(List.of(directory));
        world.localRanks().forEach(rank -> all.add(directory + "/" + rank));
        return all;
    }

    List<Info> parts() {
        return List.of(ofWorld(), ofRanks());
    }

    /** A local rank's {@code pmix_proc_info_t}. */
    static PmixValue process(PmixWorld world, int rank) {
        WorldSpec spec = world.spec();
        OptionalInt status = world.processes().status(rank);
        int running = world.attendance().isOpen(rank) ? Pmix.PROC_STATE_CONNECTED : Pmix.PROC_STATE_RUNNING;
        return PmixValue.struct(
                Pmix.PROC_INFO,
                PmixValue.of(new PmixProc(spec.name(), rank)),
                PmixValue.of(spec.hosts().get(spec.map().nodeOf(rank))),
                PmixValue.of(spec.apps().get(spec.appOf(rank)).arguments().getFirst()),
                PmixValue.of(Pmix.PID, world.processes().pid(rank)),
                PmixValue.of(Pmix.INT, status.orElse(0)),
                PmixValue.of(Pmix.PROC_STATE, status.isPresent() ? Pmix.PROC_STATE_TERMINATED : running));
    }

    private Info ofWorld() {
        Info info = new Info()
                .add(Key.JOBID, spec.name())
                .add(Key.UNIV_SIZE, UINT32, RankVariables.universe(spec))
                .add(Key.MAX_PROCS, UINT32, RankVariables.universe(spec))
                .add(Key.JOB_SIZE, UINT32, spec.map().size())
                .add(Key.JOB_NUM_APPS, UINT32, spec.apps().size())
                .add(Key.NPROC_OFFSET, PROC_RANK, spec.pmix().firstGlobalRank())
                .add(Key.NUM_NODES, UINT32, spec.hosts().size())
                .add(Key.NODE_MAP, "raw:" + String.join(",", spec.hosts()))
                .add(Key.PROC_MAP, "raw:" + ranksByNode())
                .add(Key.TMPDIR, jobDirectory)
                .add(Key.NSDIR, directory)
                .add(Key.TDIR_RMCLEAN, PmixValue.TRUE)
                // Open MPI's own keys, for MPI_INFO_ENV.
                .add("OMPI_APP_SIZES", RankVariables.appSizes(spec))
                .add("OMPI_FIRST_RANKS", RankVariables.firstRanks(spec));
        spec.parent()
                .ifPresent(parent -> info.add(Key.SPAWNED, PmixValue.TRUE)
                        .add(Key.PARENT_ID, PmixValue.of(new PmixProc(parent.world(), parent.rank()))));
        int first = 0;
        for (int number = 0; number < spec.apps().size(); number++) {
            App app = spec.apps().get(number);
            info.add(
                    Key.APP_INFO_ARRAY,
                    new Info()
                            .add(Key.APPNUM, UINT32, number)
                            .add(Key.APP_SIZE, UINT32, app.ranks())
                            .add(Key.APPLDR, PROC_RANK, first)
                            .add(Key.WDIR, app.directory())
                            .add(Key.APP_ARGV, String.join(" ", app.arguments())));
            first += app.ranks();
        }
        addNodes(info);
        return info;
    }

    /** "0,1;2,3". */
    private String ranksByNode() {
        List<StringBuilder> lists = new ArrayList<>();
        spec.hosts().forEach(_ -> lists.add(new StringBuilder()));
        spec.map().forEachRun((node, first, count) -> {
            StringBuilder list = lists.get(node);
            for (int rank = first; rank < first + count; rank++) {
                list.append(list.isEmpty() ? "" : ",").append(rank);
            }
        });
        return String.join(";", lists);
    }

    /** This node's size and processes count all of the job's worlds. */
    private void addNodes(Info info) {
        List<PmixProc> local = new ArrayList<>();
        for (PmixWorld each : job.all()) {
            for (int rank : each.localRanks()) {
                if (each.processes().status(rank).isEmpty()) {
                    local.add(new PmixProc(each.spec().name(), rank));
                }
            }
        }
        int here = world.localRanks().isEmpty()
                ? -1
                : spec.map().nodeOf(world.localRanks().getFirst());
        int[] counts = spec.map().counts(spec.hosts().size());
        for (int node = 0; node < counts.length; node++) {
            Info about = new Info()
                    .add(Key.HOSTNAME, spec.hosts().get(node))
                    .add(Key.NODEID, UINT32, node)
                    .add(Key.NODE_SIZE, UINT32, node == here ? Math.max(local.size(), counts[node]) : counts[node]);
            info.add(Key.NODE_INFO_ARRAY, node == here ? about.add(Key.LOCAL_PROCS, PmixValue.arrayOf(local)) : about);
        }
    }

    private Info ofRanks() {
        Info info = new Info();
        if (spec.map().size() > SMALL_WORLD) {
            world.localRanks().forEach(rank -> info.add(Key.PROC_INFO_ARRAY, ofRank(rank)));
        } else {
            for (int rank = 0; rank < spec.map().size(); rank++) {
                info.add(Key.PROC_INFO_ARRAY, ofRank(rank));
            }
        }
        return info;
    }

    private Info ofRank(int rank) {
        int app = spec.appOf(rank);
        int appRank = rank;
        for (App earlier : spec.apps().subList(0, app)) {
            appRank -= earlier.ranks();
        }
        Info info = new Info()
                .add(Key.RANK, PROC_RANK, rank)
                .add(Key.GLOBAL_RANK, PROC_RANK, spec.pmix().firstGlobalRank() + rank)
                .add(Key.APPNUM, UINT32, app)
                .add(Key.APP_RANK, PROC_RANK, appRank)
                .add(Key.REINCARNATION, UINT32, 0);
        spec.parent()
                .ifPresent(
                        parent -> info.add(Key.PARENT_ID, PmixValue.of(new PmixProc(parent.world(), parent.rank()))));
        int local = world.localRank(rank);
        if (local >= 0) {
            info.add(Key.NODE_RANK, UINT16, world.ranksBefore() + local).add(Key.PROCDIR, directory + "/" + rank);
            world.bindings()
                    .apply(local)
                    .ifPresent(bound -> info.add(Key.CPUSET, bound.cpus()).add(Key.LOCALITY_STRING, bound.locality()));
        }
        return info;
    }
}
