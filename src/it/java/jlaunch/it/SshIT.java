package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SshIT extends SshContract {
    @Override
    protected Shell site() {
        return Site.SSH;
    }

    @Override
    protected String startCommand() {
        return "BatchMode=yes";
    }

    @Test
    void aNodeWhoseOwnNameMeansLoopbackIsStillReached() {
        Shell root = MiniCluster.get().shell("root", "node2");
        root.run("cp /etc/hosts ~/hosts; sed 's/^.*\\bnode2$/127.0.1.1 node2/' ~/hosts >/etc/hosts")
                .succeeded();
        try {
            Result result = MiniCluster.get()
                    .shell("alice", "node2")
                    .run("getent hosts node2 | cut -d' ' -f1 | uniq; jlaunch -hosts node2,node3 hostname | sort");
            assertThat(result.succeededQuietly().lines()).containsExactly("127.0.1.1", "node2", "node3");
        } finally {
            root.run("cat ~/hosts >/etc/hosts").succeeded();
        }
    }

    @Test
    void aProxyThatCannotCallBackListsTheAddressesItTried() {
        FailureIT.assertFailed(site().run("jlaunch -iface lo -hosts node2 -n 1 true"), 125, "127.0.0.1 (");
    }

    @Test
    void launcherExecRunsInPlaceOfSsh() {
        Result result = site().run("""
                printf '#!/bin/sh\\necho used >>log\\nexec ssh "$@"\\n' >wrapper; chmod +x wrapper
                jlaunch -launcher-exec "$PWD/wrapper" -hosts node2 -n 1 hostname; cat log
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("node2", "used");
    }
}
