package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmix.link.Orders;

/** The variables that lead a world's ranks to the PMIx server, and those that Open MPI's launcher would give them. */
public final class RankVariables {
    /** The kernel refuses a variable of 128 KiB, where it takes as many bytes of arguments. */
    private static final int LONGEST_ARGUMENTS = 16 << 10;

    private final WorldSpec world;
    private final String host;
    private final int port;

    RankVariables(WorldSpec world, String host, int port) {
        this.world = world;
        this.host = host;
        this.port = port;
    }

    /** Those that all ranks of like worlds share. Any thread may call this, as the next two. */
    public void addShared(Map<String, String> variables, int localSize) {
        String server = Orders.SERVER + ".0;tcp4://127.0.0.1:" + port;
        for (String clientVersion : List.of("41", "4", "3", "21", "2")) {
            variables.put("PMIX_SERVER_URI" + clientVersion, server);
        }
        variables.put("PMIX_HOSTNAME", host);
        variables.put("PMIX_SECURITY_MODE", "native");
        variables.put("PMIX_GDS_MODULE", "hash");
        variables.put("OMPI_COMM_WORLD_SIZE", Integer.toString(world.map().size()));
        variables.put("OMPI_UNIVERSE_SIZE", Integer.toString(universe(world)));
        variables.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localSize));
        if (world.pmix().expected()) {
            String machine = System.getProperty("os.arch", "");
            variables.put(
                    "OMPI_MCA_orte_ess_num_procs", Integer.toString(world.map().size()));
            variables.put("OMPI_MCA_orte_cpu_type", machine.equals("amd64") ? "x86_64" : machine);
            variables.put("OMPI_NUM_APP_CTX", Integer.toString(world.apps().size()));
            variables.put("OMPI_FIRST_RANKS", firstRanks(world));
            variables.put("OMPI_APP_CTX_NUM_PROCS", appSizes(world));
        }
    }

    public void addPlace(Map<String, String> variables, int rank, int localRank) {
        variables.put("PMIX_RANK", Integer.toString(rank));
        variables.put("OMPI_COMM_WORLD_RANK", Integer.toString(rank));
        variables.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(localRank));
        variables.put("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(localRank));
    }

    /** Those of an app in this very world. */
    public void addNames(Map<String, String> variables, App app) {
        variables.put("PMIX_NAMESPACE", world.name());
        if (world.pmix().expected()) { // Version 4 makes MPI_INFO_ENV from variables.
            String program = app.arguments().getFirst();
            String arguments =
                    String.join(" ", app.arguments().subList(1, app.arguments().size()));
            variables.put("OMPI_MCA_initial_wdir", app.directory());
            variables.put("OMPI_COMMAND", program.substring(program.lastIndexOf('/') + 1));
            if (!arguments.isEmpty() && arguments.length() <= LONGEST_ARGUMENTS) {
                variables.put("OMPI_ARGV", arguments);
            }
        }
    }

    static int universe(WorldSpec world) {
        return Math.max(world.universe(), world.map().size());
    }

    static String appSizes(WorldSpec world) {
        List<String> sizes = new ArrayList<>();
        world.apps().forEach(app -> sizes.add(Integer.toString(app.ranks())));
        return String.join(" ", sizes);
    }

    static String firstRanks(WorldSpec world) {
        List<String> ranks = new ArrayList<>();
        int first = 0;
        for (App app : world.apps()) {
            ranks.add(Integer.toString(first));
            first += app.ranks();
        }
        return String.join(" ", ranks);
    }
}
