package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inside {@code --keep} a launch starts no JVM, and cannot be told from a cold launch, which is the oracle here. */
class HandoverIT {
    private static final Shell HERE = new LocalShell().after(Place.PRELUDE);

    /** Runs the script alone and inside a keeper, each in a fresh directory, and expects the same of both. */
    private static String alike(String hosts, String script) {
        Result result = HERE.run("cat >script <<'END'\n" + script + "\nEND\n" + """
                export HYDRA_LAUNCHER=fork; %s
                (mkdir work; cd work; bash ../script) >cold 2>&1; rm -r work
                jlaunch --keep bash -c 'mkdir work; cd work; bash ../script' >kept 2>&1
                diff cold kept >&2; cat kept
                """.formatted(hosts));
        return result.succeededQuietly().stdout();
    }

    @Test
    void theLaunchingProcessStaysAShell() {
        Result result = HERE.run("""
                cat >script <<'END'
                mkdir sub; cd sub; echo localhost >hosts
                jlaunch -f hosts -outfile-pattern out sh -c 'touch up; until [ -e go ]; do sleep .05; done; echo done' & job=$!
                await test -e up; basename "$(readlink /proc/$job/exe)"; pgrep -cP $job java; touch go; wait; cat out
                END
                jlaunch --keep bash script
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("bash", "0", "done");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "echo a >hosts; export HYDRA_HOST_FILE=$PWD/hosts"})
    void streamsKeepTheirOffsetsAndEnd(String hosts) {
        assertThat(alike(hosts, """
                { echo before; jlaunch -n 1 echo rank; echo after; } >file; cat file
                echo appended >>file; jlaunch -n 1 echo again >>file; tail -2 file
                for _ in {1..20}; do echo "$(jlaunch -n 1 sh -c 'echo out; echo err >&2' 2>/dev/null)"; done
                seq 3 >input; { read -r _; jlaunch -n 1 cat; } <input
                yes | jlaunch -n 1 head -1; echo "${PIPESTATUS[*]}"
                jlaunch -n 1 yes | head -1; echo "${PIPESTATUS[*]}"
                jlaunch -n 1 echo lost <&- >&-; echo $?
                """)).contains("before\nrank\nafter\n", "2\n3\n", "141 0\ny\n141 0\n");
    }

    @Test
    void ranksGetTheCallersBytesDirectoryAndLimits() {
        assertThat(alike("", """
                mkdir $'odd \\xff'; cd odd*; umask 052; ulimit -Sn 321; ulimit -Ss 4321
                f() { :; }; export -f f; export $'RAW=\\xfe\\n' self=mine desk=mine TMOUT=1 JAVA_TOOL_OPTIONS=-Xnone
                jlaunch -n 1 bash -c 'printf "%q " "$PWD" "$RAW" $self $desk "$@"; type -t f; umask; ulimit -Sn -Ss; sleep 1.2' - '' $'\\xfd *' |
                  tr -s ' '
                """)).contains("mine mine '' $'\\375 *' function", "0052", "321", "4321");
    }

    @Test
    void ranksOnThisNodeInheritTheScriptsDescriptorsAndIgnoredSignals() {
        assertThat(alike("", """
                jlaunch -n 1 cat <(echo substituted)
                jlaunch -n 1 sh -c 'echo seventh >&7' 7>&1 >/dev/null | cat
                nohup jlaunch -n 1 sh -c 'kill -HUP $$; echo survived' | cat
                """)).isEqualTo("substituted\nseventh\nsurvived\n");
    }

    @Test
    void whatOnlyTheCallerCanOpenOrSayIsLeftToIt() {
        assertThat(alike("", """
                jlaunch -f <(echo localhost:2) echo two
                echo '-n 1 echo from stdin' | jlaunch -configfile /dev/stdin
                jlaunch -n 1 -outfile-pattern /dev/stdout echo own | tr a-z A-Z
                (umask 077; jlaunch -n 1 -outfile-pattern private true); stat -c %a private
                jlaunch -n x true; echo $?; jlaunch ./none; echo $?; jlaunch --version | cut -c1-7
                """))
                .startsWith("two\ntwo\nfrom stdin\nOWN\n600\n")
                .contains("\n2\n", "\n127\n");
    }

    @Test
    void theKeeperHoldsNothingOfLaunchesThatHaveEndedOrWereKilled() {
        Result result = HERE.run("""
                cat >script <<'END'
                . "$RESOURCES/faults/scenario.sh"; mkfifo silent; exec 7<>silent
                round() {
                  jlaunch -n 2 echo hello <&7 >/dev/null; jlaunch -n x 2>/dev/null
                  rm -f ready.*; jlaunch -n 3 bash -c 'enrol; exec yes' >silent <&7 & await all_ready
                  kill -KILL $!; wait $! 2>/dev/null; await all_gone; timeout .2 cat <&7 >/dev/null
                }
                held() { ls /proc/$PPID/fd | wc -l; }
                settled() { (($(held) <= $1)) && ! grep -qs stdin /proc/$PPID/task/*/comm; }
                jlaunch -n 3 true </dev/null; sleep .2; before=$(held)
                for _ in {1..5}; do round; done; await settled $before
                END
                jlaunch -launcher fork -hosts a:3 --keep bash script
                """);

        result.succeededQuietly();
    }

    @Test
    void aScriptOnATerminalIsStoppedResumedAskedAndInterrupted() {
        HERE.run(TerminalIT.TERMINAL + """
                cat >app <<'END'
                setsid bash -c "await grep -q '^State:.T' /proc/$$/status; echo >>stopped" &
                enrol; ((PMI_RANK)) || { read -r n; echo "twice $((2 * n))"; }; exec sleep 600
                END
                echo 'for i in 1 2; do jlaunch -n 3 bash app; done' >loop
                enter 'jlaunch -launcher fork -hosts a:3 --keep bash loop'; await all_ready
                press C-z; await shows Stopped; await has_lines 3 stopped
                enter fg; enter 21; await shows 'twice 42'
                press C-c; await all_gone; enter 'echo status $?'; await shows 'status 130'
                """).succeededQuietly();
    }

    @Test
    void anotherUserCannotHandALaunchOver() {
        MiniCluster cluster = MiniCluster.get();
        Result result = cluster.shell("root", "node1").run(Place.PRELUDE + """
                as() { setpriv --reuid="$1" --regid="$1" --clear-groups env HOME=/ "${@:2}"; }
                cd "$(mktemp -d)"; chmod 777 .
                as alice jlaunch --keep bash -c 'declare -p ${!JLAUNCH_KEPT*} >next; mv next address; await test -e go' &
                await test -e address; . ./address
                as bob jlaunch -n 1 touch ran; echo $?; jlaunch -n 1 touch ran; echo $?
                ls ran 2>/dev/null; as alice jlaunch -n 1 id -un; touch go; wait; rm -r "$PWD"
                """);

        assertThat(result.lines()).containsExactly("125", "125", "alice");
    }
}
