package jlaunch.proxy.pmix;

import static jlaunch.proxy.pmix.PmixValue.BOOL;
import static jlaunch.proxy.pmix.PmixValue.RANK;
import static jlaunch.proxy.pmix.PmixValue.UINT16;
import static jlaunch.proxy.pmix.PmixValue.UINT32;

import java.util.ArrayList;
import java.util.List;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.NativeArena;

/** What a PMIx client can ask about its job, its app, its node and each of its peers. */
final class JobInfo {
    private JobInfo() {}

    static InfoArray of(PmixWorld world, NativeArena arena) {
        WorldSpec spec = world.spec();
        int size = spec.map().size();
        int universe = Math.max(size, spec.universe());
        List<List<String>> ranksByNode = new ArrayList<>();
        spec.hosts().forEach(_ -> ranksByNode.add(new ArrayList<>()));
        int[] localRanks = new int[size];
        spec.map().forEachRun((node, first, count) -> {
            for (int rank = first; rank < first + count; rank++) {
                localRanks[rank] = ranksByNode.get(node).size();
                ranksByNode.get(node).add(Integer.toString(rank));
            }
        });
        List<String> peers =
                ranksByNode.stream().map(ranks -> String.join(",", ranks)).toList();
        InfoArray info = new InfoArray(arena)
                .add("pmix.jobid", spec.name())
                .add("pmix.univ.size", UINT32, universe)
                .add("pmix.max.size", UINT32, universe)
                .add("pmix.job.size", UINT32, size)
                .add("pmix.job.napps", UINT32, spec.apps().size())
                .add("pmix.nmap", "raw:" + String.join(",", spec.hosts()))
                .add("pmix.pmap", "raw:" + String.join(";", peers));
        if (!world.localRanks().isEmpty()) {
            info.add("pmix.tmpdir", world.directory())
                    .add("pmix.nsdir", world.directory())
                    .add("pmix.tdir.rmclean", BOOL, 1);
        }
        if (spec.parent().isPresent()) {
            WorldSpec.Parent parent = spec.parent().get();
            info.add("pmix.spawned", BOOL, 1).add("pmix.parent", new PmixProc(parent.world(), parent.rank()));
        }
        int first = 0;
        for (int number = 0; number < spec.apps().size(); number++) {
            App app = spec.apps().get(number);
            info.add(
                    "pmix.app.arr",
                    new InfoArray(arena)
                            .add("pmix.appnum", UINT32, number)
                            .add("pmix.app.size", UINT32, app.ranks())
                            .add("pmix.aldr", RANK, first)
                            .add("pmix.wdir", app.directory())
                            .add("pmix.app.argv", String.join(" ", app.arguments())));
            for (int rank = first; rank < first + app.ranks(); rank++) {
                InfoArray proc = new InfoArray(arena)
                        .add("pmix.rank", RANK, rank)
                        .add("pmix.appnum", UINT32, number)
                        .add("pmix.apprank", RANK, rank - first);
                info.add("pmix.pdata", addPlace(proc, world, rank, localRanks[rank]));
            }
            first += app.ranks();
        }
        return info;
    }

    private static InfoArray addPlace(InfoArray proc, PmixWorld world, int rank, int localRank) {
        WorldSpec spec = world.spec();
        int node = spec.map().nodeOf(rank);
        boolean here =
                localRank < world.localRanks().size() && world.localRanks().get(localRank) == rank;
        proc.add("pmix.lrank", UINT16, localRank)
                .add("pmix.nrank", UINT16, localRank + (here ? world.ranksBefore() : 0))
                .add("pmix.nodeid", UINT32, node)
                .add("pmix.hname", spec.hosts().get(node));
        String locality = here ? world.locality().apply(localRank) : "";
        return locality.isEmpty() ? proc : proc.add("pmix.locstr", locality);
    }
}
