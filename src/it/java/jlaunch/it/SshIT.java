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
    void launcherExecRunsInPlaceOfSsh() {
        Result result = site().run("""
                printf '#!/bin/sh\\necho used >>log\\nexec ssh "$@"\\n' >wrapper; chmod +x wrapper
                jlaunch -launcher-exec "$PWD/wrapper" -hosts node2 -n 1 hostname; cat log
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("node2", "used");
    }
}
