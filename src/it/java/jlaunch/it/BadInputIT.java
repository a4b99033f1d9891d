package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes and absurd sizes get one line that names the cause, and nothing is started. */
class BadInputIT {
    private static final Shell HERE = new LocalShell().after("export HYDRA_LAUNCHER=fork");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        jlaunch -hostfle hosts                                        | the nearest is -hostfile
        jlaunch -n 2000000000                                         | from 1 to 16777216
        ulimit -n 1024; jlaunch -n 1000                               | open files
        jlaunch -hosts 'n[1-9999999999]'                              | more than 1048576 hosts
        jlaunch -hosts -oProxyCommand=id                              | is not a host name
        jlaunch -hosts 'n1;id'                                        | is not a host name
        jlaunch -hosts n1:1 -n 2 --nooversubscribe                    | slot
        jlaunch -n 2 -stdin 2                                         | last rank is 1
        jlaunch -bind-to cores                                        | is not one of none, hwthread, core
        jlaunch -outfile-pattern missing/%r                           | cannot write missing/0
        I_MPI_GTOOL=gdb jlaunch                                       | I_MPI_GTOOL is not supported
        jlaunch -f /dev/zero                                          | limit of 16 MiB
        jlaunch -f .                                                  | Is a directory
        printf 'n1\\na@b@c\\nn2' >f; jlaunch -f f                     | f:2: 'a@b@c'
        echo '# none' >f; jlaunch -f f                                | names no host
        iconv -t UTF-16 <<<n1 >f; jlaunch -f f                        | UTF-8
        echo '-n 1 "app' >f; jlaunch -configfile f                    | f:1: the quote
        echo '-configfile f' >f; jlaunch -configfile f                | cannot name another
        """)
    void aMistakeIsRefused(String command, String message) {
        Result result = HERE.run(command + " echo started");
        FailureIT.assertFailed(result, 2, message);
        assertThat(result.stdout()).isEmpty();
    }

    @Test
    void aYamlBombIsRefused() {
        Result result = HERE.run("""
                echo 'k0: &k0 [x, x, x, x, x, x, x, x, x]' >site.yaml
                for i in {1..30}; do echo "k$i: &k$i [$(printf "*k$((i - 1)), %.0s" {1..9})x]"; done >>site.yaml
                JLAUNCH_CONFIG=site.yaml jlaunch echo started
                """);
        FailureIT.assertFailed(result, 2, "site.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        yes | tr -d "\\n"          ; limit of 1 MiB
        echo cmd=nonsense          ; nonsense
        head -c 9999 /dev/urandom  ; PMI
        """)
    void aRankThatSpeaksNoPmiFailsTheJob(String words, String message) {
        Result result = HERE.run("jlaunch -n 1 bash -c '" + words + " >&$PMI_FD; sleep 600'");
        FailureIT.assertFailed(result, 1, "rank 0", message);
    }

    @Test
    void filesReadTheSameHoweverTheyWereSaved() {
        Result result = HERE.run("""
                printf '\\xef\\xbb\\xbf# hosts\\r\\n\\r\\n\\tn1 SLOTS = 1 # first\\r\\nn1:1  \\r\\nn2' >hosts
                printf '\\xef\\xbb\\xbf-n 1\\techo "a b"\\r\\n\\r\\n# second\\r\\n-n 2 echo c \\r\\n' >programs
                jlaunch -prepend-pattern '%r %h ' -f hosts -configfile programs | sort
                """);
        assertThat(result.succeededQuietly().stdout()).isEqualTo("0 n1 a b\n1 n1 c\n2 n2 c\n");
    }
}
