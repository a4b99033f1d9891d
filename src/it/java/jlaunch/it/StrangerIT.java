package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What another user of the same nodes, or a stray connection, can do to a launch: nothing. */
class StrangerIT {
    /** An ssh that waits for the file "go", so that the control port stays open. It notes the proxy's command line. */
    private static final String HELD_LAUNCH = """
            printf '#!/bin/bash\\nall=$*; echo "${all#* node2 }" >command.new; mv command.new command; await test -e go; exec ssh "$@"\\n' >held
            chmod +x held
            start -launcher-exec ./held --port-range 27001:27001 -hosts node1,node2 sh -c 'echo $PMI_RANK $(hostname)' >out
            await test -e command
            """;

    @Test
    void idleAndJunkConnectionsDoNotStallALaunch() {
        // More idle connections than the launcher keeps, and they stay open until the launch has ended.
        Result result = Place.SSH.run(HELD_LAUNCH + """
                ulimit -Sn 4096
                for i in {1..1500}; do exec {idle}<>/dev/tcp/node1/27001 || fail "no connection"; done
                for junk in 'printf JLNC' 'printf "GET / HTTP/1.0\\r\\n\\r\\n"' 'head -c 5M /dev/urandom' 'printf JLNC; head -c 1M /dev/zero'; do
                  exec {open}<>/dev/tcp/node1/27001; (eval "$junk") >&$open 2>/dev/null
                done
                touch go; wait $job && sort out
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("0 node1", "1 node2");
    }

    @Test
    void aProxyWithoutTheSecretCannotTakeANodesPlace() {
        Result result = Place.SSH.run(HELD_LAUNCH + """
                printf '%032d\\n' 0 | bash command; touch go; wait $job && sort out
                """);
        assertThat(result.succeeded().lines()).containsExactly("0 node1", "1 node2");
        assertThat(result.stderr()).contains("does not belong to this launch");
    }

    @Test
    void thePortClosesOnceAllProxiesHaveCalledAndOneNodeOpensNone() {
        // The loopback port is PMIx's, and the local socket is for --inspect.
        Result result = Place.SSH.run("""
                sockets='[ $PMI_RANK = 0 ] && ss -Hp $0 | grep "pid=$PPID," | grep -vc -e 127.0.0.1: -e @jlaunch-inspect; true'
                jlaunch -n 3 sh -c "$sockets" -ltux; jlaunch -n 3 sh -c "$sockets" -t; jlaunch -hosts node1 -n 2 sh -c "$sockets" -atu
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("0", "2", "0");
    }

    @Test
    void anotherUserSeesNeitherTheSecretNorTheEnvironment() {
        MiniCluster cluster = MiniCluster.get();
        String meeting = "/tmp/meeting." + System.nanoTime();
        CompletableFuture<Result> launch =
                CompletableFuture.supplyAsync(() -> Place.SSH.run("""
                printf '#!/bin/bash\\ntee secret | ssh "$@"\\n' >noting; chmod +x noting
                export PASSWORD=open-sesame
                jlaunch -launcher-exec ./noting -hosts node1,node2 bash -c 'touch %1$s; await test -e %1$s.over' && cat secret
                """.formatted(meeting)), Thread.ofPlatform()::start);
        StringBuilder seen = new StringBuilder();
        for (String node : new String[] {"node1", "node2"}) {
            seen.append(cluster.shell("bob", node)
                    .run(Place.PRELUDE + """
                    await test -e %s
                    for pid in $(pgrep -u alice); do cat /proc/$pid/{cmdline,environ}; done 2>/dev/null | tr '\\0' ' '
                    find /tmp /dev/shm -user alice -type f -size -1024k -readable -exec cat {} + 2>/dev/null
                    """.formatted(meeting))
                    .stdout());
        }
        cluster.shell()
                .run("touch %1$s.over; ssh node2 touch %1$s.over".formatted(meeting))
                .succeeded();
        String secret = launch.join().succeeded().stdout().strip();
        assertThat(secret).hasSize(32);
        assertThat(seen.toString()).contains("runtime/bin/java").doesNotContain(secret, "open-sesame");
    }

    @Test
    void argumentsAndDirectoriesAreNeverReadByAShell() {
        Result result = Place.SSH.run("""
                odd='-a b;touch x $(touch y)"'; mkdir "./$odd"; cd "./$odd"
                jlaunch -hosts node2 -genv ODD "$odd" sh -c 'printf "%s\\n" "$0" "$ODD" "${PWD##*/}"' "$odd"
                find ~ -maxdepth 4 -name '[xy]' -newer ../../hosts
                """);
        assertThat(result.succeededQuietly().lines()).hasSize(3).containsOnly("-a b;touch x $(touch y)\"");
    }
}
