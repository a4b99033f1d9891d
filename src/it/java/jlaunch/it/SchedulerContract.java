package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The {@link AdapterContract}, and what must also hold where a scheduler has granted the hosts. */
public abstract class SchedulerContract extends AdapterContract {
    @Test
    public void aHostOutsideTheAllocationIsRefusedWithTheAllocation() {
        Result result = site().run("jlaunch -hosts node2,node9 -n 2 touch started; status=$?; ls; exit $status");
        assertThat(result.status()).as("%s", result).isEqualTo(2);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).contains("node9", "node[1-3]");
    }

    @Test
    public void aHostFileThatRevisitsHostsGetsOneProxyAHost() {
        Result result = site().run("""
                printf 'node%s\\n' 2 3 2 1 2 >hosts
                jlaunch -l -f hosts -n 5 sh -c 'echo $(hostname) $MPI_LOCALNRANKS' | sort
                """);
        assertThat(result.succeededQuietly().lines())
                .containsExactly("[0] node2 3", "[1] node3 1", "[2] node2 3", "[3] node1 1", "[4] node2 3");
    }

    @Test
    public void theAllocationCanBeUsedThroughSsh() {
        Result result = site().run("jlaunch -launcher ssh -hosts node2 -n 1 sh -c 'hostname; echo ${SSH_CLIENT:+ssh}'");
        assertThat(result.succeededQuietly().lines()).containsExactly("node2", "ssh");
    }
}
