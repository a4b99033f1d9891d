package jlaunch.proxy.pmix;

import java.util.HashMap;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.EventLoop;
import jlaunch.proxy.helper.Helpers;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's PMIx service. Every rank that might speak PMIx is given the address of the {@link Door}. When a job's first
 * rank calls, its {@link PmixJob} takes a {@link PmixServer}: a helper process with the libpmix that this rank has
 * loaded. For a program that is known to be Open MPI, the helper starts while the ranks do. Other launches pay nothing.
 */
public final class PmixHost {
    final PmixServer.Site site;
    final int node;

    /** By the names of their worlds. */
    final Map<String, PmixJob> jobs = new HashMap<>();

    private @Nullable ServerPool<PmixServer> servers;
    private @Nullable Door door;

    /** {@code directory} is the one that the helpers make. */
    public PmixHost(EventLoop loop, Helpers helpers, int node, String host, String directory) {
        site = new PmixServer.Site(loop, helpers, host, directory);
        this.node = node;
    }

    /** Gets ready for a world that is about to start. Gives what its ranks are to be told. */
    public RankVariables prepareFor(WorldSpec world) {
        PmixServer.patienceSeconds(world); // A bad value is refused before anything starts.
        if (door == null) {
            door = new Door(site.loop(), this::admit);
        }
        if (world.pmix().expected() && !world.pmix().library().isEmpty()) {
            site.loop().offload(() -> Libpmix.expected(world), this::warmUp, _ -> {});
        }
        return new RankVariables(world, site.host(), door.port());
    }

    /** The helpers are closed with all the others. */
    public void close() {
        if (door != null) {
            door.close();
            door = null;
        }
    }

    ServerPool<PmixServer> servers() {
        if (servers == null) {
            servers = new ServerPool<>(
                    (library, onLoss) -> new PmixServer(site, library, onLoss), PmixServer::isIdle, PmixServer::stop);
        }
        return servers;
    }

    private void warmUp(Libpmix library) {
        try {
            if (door != null) {
                servers().warmUp(library);
            }
        } catch (LaunchException e) {
            // The job tries again when a rank calls, and then fails with the reason.
        }
    }

    /** A rank's world was posted to the loop before the rank was started, and so is known after one more post. */
    private void admit(Client client) {
        site.loop().post(() -> admitKnown(client));
    }

    private void admitKnown(Client client) {
        PmixJob job = jobs.get(client.name().world());
        if (job == null) {
            client.close();
        } else {
            job.admit(client);
        }
    }
}
