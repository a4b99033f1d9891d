package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A user at an interactive bash in a real terminal, which tmux provides. */
class TerminalIT {
    static final String TERMINAL = """
            terminal() { tmux -S ../tmux "$@"; }
            trap 'terminal capture-pane -p; terminal kill-server' EXIT
            terminal -f /dev/null new-session -d -x 200 -y 100 'PS1="ready> " exec bash --norc'
            press() { terminal send-keys "$@"; }
            enter() { press -l "$1"; press Enter; }
            shows() { terminal capture-pane -p | grep -q -- "$1"; }
            await shows 'ready>'
            """;

    @Everywhere
    void ctrlZStopsEveryRankAndFgResumesThem(Place place) {
        // Each rank has a child that looks on from a session of its own.
        place.run(TERMINAL + """
                cat >app <<'END'
                setsid bash -c "await grep -q '^State:.T' /proc/$$/status; echo >>stopped" &
                enrol; await test -e go; echo "rank $PMI_RANK goes on"
                END
                enter 'jlaunch -n 3 bash app'; await all_ready
                press C-z; await shows Stopped; await has_lines 3 stopped
                enter 'bg; touch go; wait %1; echo status $?'
                await shows 'rank 2 goes on'; await shows 'status 0'
                rm go ready.* stopped
                enter 'clear; jlaunch -n 3 bash app'; await all_ready
                press C-z; await has_lines 3 stopped; await shows Stopped
                enter 'touch go; fg; echo again $?'; await shows 'again 0'
                """).succeededQuietly();
    }

    @Everywhere
    void ctrlCReachesEachRankOnceAndASecondForcesTheEnd(Place place) {
        Result result = place.run(TERMINAL + """
                enter 'jlaunch --grace 1000 -n 3 %s >got'; await all_ready
                press C-c; await has_lines 3 got; sleep .3
                press C-c; await shows 'interrupted again'
                enter 'echo status $?'; await shows 'status 130'; sort got >&2
                """.formatted(SignalIT.listener()));
        assertThat(result.succeeded().stderr()).isEqualTo("0 INT\n1 INT\n2 INT\n");
    }

    @Everywhere
    void ctrlCLeavesAScriptsLoop(Place place) {
        place.run(TERMINAL + """
                echo 'for i in 1 2; do jlaunch -n 3 bash -c "enrol; exec sleep 600"; done' >loop
                enter 'bash loop'; await all_ready; press C-c; await all_gone
                enter 'echo status $?'; await shows 'status 130'
                """).succeededQuietly();
    }

    @Everywhere
    void aPromptAppearsAndTheAnswerReachesItsRank(Place place) {
        place.run(TERMINAL + """
                echo '((PMI_RANK == 1)) || exit 0; printf "N? "; read -r n; echo "twice $((2 * n))"' >app
                enter 'jlaunch -stdin 1 -n 3 bash app'; await shows '^N?'; enter 21; await shows 'twice 42'
                """).succeededQuietly();
    }

    /** More ranks than CPUs share jlaunch's session, where the terminal would stop one that reads it. */
    @ParameterizedTest
    @ValueSource(strings = {"1", "$(($(nproc) + 1))"})
    void aRankReadsTheTerminalButIsNotControlledByIt(String ranks) {
        Place.ONE_NODE.run(TERMINAL + """
                echo '((PMI_RANK)) || { : </dev/tty || echo alone; read -r n; echo "twice $((2 * n))"; }' >app
                enter 'jlaunch -n %s bash app'; await shows '^alone'; enter 21; await shows 'twice 42'
                """.formatted(ranks)).succeededQuietly();
    }

    @Everywhere
    void aScriptInTheBackgroundIsNotStoppedByTyping(Place place) {
        place.run(TERMINAL + """
                echo 'for i in 1 2; do jlaunch -stdin 1 -n 3 bash -c "enrol; await test -e go"; done; echo both $?' >script
                enter 'bash script &'; await all_ready
                enter 'sleep .3'; enter 'touch go'; await shows 'both 0'
                """).succeededQuietly();
    }

    @Everywhere
    void aRankInTheBackgroundLeavesWhatIsTypedToTheShell(Place place) {
        place.run(TERMINAL + """
                echo 'enrol; ((PMI_RANK)) || { read -r line; echo "rank read $line"; }' >app
                enter 'jlaunch -n 3 bash app &'; await all_ready
                enter 'sleep .5'; enter 'echo shell $((6 * 7))'; await shows 'shell 42'
                enter 'touch resuming; fg'; await test -e resuming; enter mine; await shows 'rank read mine'
                """).succeededQuietly();
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_NODE", "SSH"}) // Where rank 0 is on the launcher's own node.
    void whatIsTypedAheadStaysWithTheShell(Place place) {
        place.run(TERMINAL + """
                enter 'jlaunch -n 3 bash -c "enrol; await test -e go"'; await all_ready
                enter 'echo shell $((6 * 7))'; sleep .3; touch go; await shows 'shell 42'
                """).succeededQuietly();
    }

    @Everywhere
    void closingTheTerminalEndsTheJob(Place place) {
        place.run(TERMINAL + """
                enter 'jlaunch -n 3 bash -c "enrol; sleep 600"'; await all_ready
                trap - EXIT; terminal kill-server; await all_gone
                """).succeededQuietly();
    }
}
