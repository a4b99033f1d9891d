package jlaunch.proxy.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import org.junit.jupiter.api.Test;

class ServerPoolTest {
    private static final Libpmix A = new Libpmix("/a", Map.of());

    private static final class Server {
        final Consumer<PmixServer.Loss> onLoss;
        int jobs;
        boolean stopped;

        Server(Consumer<PmixServer.Loss> onLoss) {
            this.onLoss = onLoss;
        }
    }

    private final List<Server> started = new ArrayList<>();
    private final ServerPool<Server> pool = new ServerPool<>(
            (_, onLoss) -> {
                started.add(new Server(onLoss));
                return started.getLast();
            },
            server -> server.jobs == 0,
            server -> server.stopped = true);

    @Test
    void jobsShareTheServerThatWasWarmedUpForTheirLibraryAndPath() {
        pool.warmUp(A);
        leave(join(A, false));
        pool.warmUp(A);

        assertThat(join(A, false)).isSameAs(started.getFirst());
        assertThat(started).hasSize(1);
        assertThat(join(new Libpmix("/a", Map.of("LD_LIBRARY_PATH", "/x")), false))
                .isNotSameAs(started.getFirst());
    }

    @Test
    void aLostServerIsReplacedButOneThatIsTooOldIsNotStartedAgain() {
        join(A, false).onLoss.accept(new PmixServer.Loss("crashed", false));
        join(A, false).onLoss.accept(new PmixServer.Loss("is 3.2", true));
        pool.warmUp(A);

        assertThat(started).hasSize(2);
        assertThat(pool.isTooOld(A)).isTrue();
    }

    @Test
    void aServerThatHasHadItsShareEndsWithItsLastJob() {
        Server first = join(A, false);
        for (int i = 1; i < ServerPool.JOBS_PER_SERVER; i++) {
            leave(join(A, false));
        }

        assertThat(join(A, false)).isNotSameAs(first);
        assertThat(first.stopped).isFalse();
        leave(first);
        assertThat(first.stopped).isTrue();
    }

    @Test
    void aJobThatIsToBeAloneSharesWithNoneBeforeOrAfter() {
        Server shared = join(A, false);
        Server alone = join(A, true);

        assertThat(alone).isNotSameAs(shared);
        assertThat(join(A, false)).isSameAs(shared);
        leave(alone);
        assertThat(alone.stopped).isTrue();
    }

    @Test
    void onlyAFewIdleServersAreKeptAndNoBusyOneIsStopped() {
        Server busy = join(A, false);
        for (int i = 0; i < 10; i++) {
            leave(join(new Libpmix("/" + i, Map.of()), false));
        }

        assertThat(started)
                .filteredOn(server -> !server.stopped)
                .hasSize(1 + ServerPool.MOST_IDLE)
                .contains(busy, started.getLast());
    }

    @Test
    void aLibraryKeepsOnlyTheVariablesThatBearOnIt() {
        Environment ranks =
                Environment.of(Map.of("LD_LIBRARY_PATH", "lib::/x", "PMIX_MCA_a", "1", "PMIX_RANK", "0", "A", "b"));

        assertThat(Libpmix.of("libpmix.so.2", ranks, "/job").variables())
                .isEqualTo(Map.of("LD_LIBRARY_PATH", "/job/lib:/job:/x", "PMIX_MCA_a", "1"));
        assertThat(Libpmix.mappedIn("0-1 r--p 0 fe:00 5  /lib/libc.so.6\n1-2 r--p 0 fe:00 6  /my dir/libpmix.so.2.6\n"))
                .contains("/my dir/libpmix.so.2.6");
    }

    private Server join(Libpmix library, boolean alone) {
        Server server = pool.take(library, alone);
        server.jobs++;
        return server;
    }

    private void leave(Server server) {
        server.jobs--;
        pool.release(server);
    }
}
