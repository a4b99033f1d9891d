package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is read from a file is read alike from a pipe, which gives its text only once and to one process. */
class PipedInputIT {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jlaunch -f @hosts@ --tasks @tasks@",
                "jlaunch -f hosts --tasks /dev/stdin <@tasks@",
                "jlaunch -f hosts --tasks - <@tasks@",
                "jlaunch -f hosts --rankfile @ranks@ --tasks tasks",
                "jlaunch -launcher fork -f hosts --drop-in -configfile @config@",
                "jlaunch -f @hosts@ --keep jlaunch --tasks tasks",
                "HYDRA_HOST_FILE=@hosts@ JLAUNCH_CONFIG=@site@ jlaunch --keep sh -c 'jlaunch -n 1 printenv A; jlaunch -n 1 echo x'"
            })
    void aPipeDoesWhatTheFileDoes(String command) {
        Result result = new LocalShell().run("""
                export HYDRA_LAUNCHER=fork
                printf 'a:1\\r\\nb:1' >hosts; printf 'rank 0=a\\nrank 1=b\\n' >ranks; echo 'env: {A: x}' >site
                printf '\\xef\\xbb\\xbf-n 2 echo x\\r-n 2 /bin/echo x\\r\\n' >tasks; echo '-n 2 echo' x >config
                { %s; } >plain && { %s; } >piped && cmp plain piped && sort -u piped
                """.formatted(
                        command.replace("@", ""),
                        command.replaceAll("@(\\w+)@", "<(cat $1)").replace("<<", "< <")));

        assertThat(result.succeeded().lines()).containsExactly("x");
    }
}
