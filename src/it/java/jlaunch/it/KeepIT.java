package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is particular to {@code --keep}. The adapter contract and the failure tests run inside it too. */
class KeepIT {
    @Test
    void launchesShareOneSetOfProxiesAndBringTheirOwnSurroundings() {
        Result result = Site.SSH.run("""
                cat >script <<'END'
                proxies() { jlaunch -ppn 1 sh -c 'echo $PPID' | sort; }
                [ "$(proxies)" = "$(proxies)" ] && echo same
                mkdir sub; cd sub; umask 027; ulimit -Sn 555; export A=inner
                jlaunch -ppn 1 sh -c 'echo $A $(umask) $(ulimit -n) ${PWD##*/}' | uniq -c
                printf 'one\\ntwo\\n' | { jlaunch -n 1 sh -c 'read -r line; echo $line'; cat; }
                exit 7
                END
                A=outer jlaunch --keep bash script; echo $?
                """).succeededQuietly();

        assertThat(result.lines()).containsExactly("same", "      3 inner 0027 555 sub", "one", "two", "7");
    }

    @Test
    void concurrentLaunchesGetSeparateSlotsAndAThirdWaits() {
        Result result = Site.SLURM.run("""
                cat >script <<'END'
                hold='touch $0.$(hostname); until [ -e go ]; do sleep .1; done'
                jlaunch -n 12 sh -c "$hold" first & until [ -e first.node2 ]; do sleep .1; done
                jlaunch -n 6 sh -c "$hold" second & until [ -e second.node3 ]; do sleep .1; done
                jlaunch -n 1 ls go &
                sleep 1; touch go; wait; ls first.* second.*
                END
                jlaunch --keep bash script
                """).succeededQuietly();

        assertThat(result.lines()).containsExactly("go", "first.node1", "first.node2", "second.node3");
    }

    @Test
    void aLaunchThatHasWaitedFiveSecondsForSlotsSaysSoOnceOnItsOwnStderr() {
        Result result = new LocalShell().run("""
                cat >script <<'END'
                jlaunch -n 2 sh -c 'touch up; until [ -s hosted -a -s client ]; do sleep .1; done' &
                until [ -e up ]; do sleep .1; done
                jlaunch -n 1 true 2>hosted &
                jlaunch -configfile <(echo '-n 2 true') 2>client; wait; cat hosted client
                END
                jlaunch -hosts localhost:2 --keep bash script
                """).succeededQuietly();

        assertThat(result.lines())
                .containsExactly(
                        "jlaunch: this launch is waiting for slots for 1 rank: 0 of 2 are free, with 1 running",
                        "jlaunch: this launch is waiting for slots for 2 ranks: 0 of 2 are free, with 1 running");
    }

    @Test
    void everythingEndsWithTheCommandOrTheKeeper() {
        Result result = Site.FORK.run("""
                cat >script <<'END'
                rm -f pid.*; echo $$ >pid.script
                jlaunch -ppn 1 sh -c 'echo $$ $PPID >pid.$PMI_RANK; exec sleep 600' 2>>lost &
                echo $! >pid.launch
                until [ -s pid.0 -a -s pid.1 -a -s pid.2 ]; do sleep .05; done
                kill -KILL ${!1}; while :; do sleep .1; done
                END
                for victim in BASHPID PPID; do
                  jlaunch --keep bash script $victim 2>/dev/null; echo $?
                  for pid in $(cat pid.*); do while grep -qs 'State:.[^Z]' /proc/$pid/status; do sleep .05; done; done
                done 2>/dev/null
                sort -u lost
                """);

        assertThat(result.lines())
                .startsWith("137", "137")
                .endsWith("jlaunch: the jlaunch --keep around this launch has ended");
    }

    @ParameterizedTest
    @CsvSource({"TERM, -, 143", "TERM, '', 143", "HUP, -, 129"})
    void ranksGetOneSignalAndTheirGracePeriodThoughTheScriptDiesAtOnce(String signal, String group, int status) {
        Result result = Place.PRETEND_NODES.run("""
                echo 'trap "echo $PMI_RANK >>got" TERM HUP; enrol; sleep 600 & wait; sleep .5; echo saved' >app
                echo 'jlaunch -n 3 bash app >out; echo not reached' >script
                setsid jlaunch --keep bash script & job=$!
                await all_ready; kill -%s -- %s$job; wait $job; echo $?; all_gone && sort got; await has_lines 3 out
                """.formatted(signal, group));

        assertThat(result.succeeded().lines()).containsExactly("" + status, "0", "1", "2");
    }

    @Test
    void explainInsideSeesTheKeptHosts() {
        Result result = new LocalShell()
                .run("jlaunch -launcher fork -hosts a:2,b --keep jlaunch --explain true : true | grep -e '^  [ab]:'")
                .succeededQuietly();

        assertThat(result.lines()).containsExactly("  a: slots 2, ranks 0-1,3-4", "  b: slots 1, ranks 2,5");
    }
}
