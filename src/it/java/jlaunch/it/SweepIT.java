package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

/** What a line of tasks can say, and the ways to look at a sweep before and after it runs. */
class SweepIT {
    @Test
    void aLineHasItsOwnVariablesDirectoryAndStdinOnAnyNode() {
        Result result = new LocalShell().run("""
                mkdir 'a%nb'; cd 'a%nb'; echo one >in.1; seq 300000 >big; echo three >small
                cat >t <<'END'
                A='x y' B= -host localhost -wdir run.%n sh -c 'echo "$A|${B-unset}|${PWD#*/a}" $(cat)' <in.%n
                -host far -n 2 sh -c 'echo $A $(wc -l)' < big
                -n 3 -stdin all cat <small
                cat <missing
                END
                jlaunch -launcher fork -hosts localhost:1,far:2 -genv A default --task-output out --tasks t; echo $?
                cat out/1.out; sort out/2.out; xargs <out/3.out; grep -c '^[0-9]' t.jlaunch-log
                """);

        assertThat(result.lines())
                .containsExactly("1", "x y||%nb/run.1 one", "default 0", "default 300000", "three three three", "3");
        assertThat(result.stderr()).containsPattern("task 4 \\(t:4\\): cannot read .*/missing: No such file");
    }

    @Test
    void aProgramThatIsRebuiltWithAnotherLibraryBetweenTwoLaunchesIsPlannedAnew() {
        Result result = new LocalShell()
                .run("""
                printf '%%s\\n' 'ln -sf %s app' '-v -n 2 ./app' 'ln -sf %s app' '-v -n 2 ./app' | sed 's/^ln/-n 2 flock . ln/' >t
                jlaunch -hosts localhost:2 --tasks t
                sed 's/^/jlaunch /' t >script; jlaunch -hosts localhost:2 --keep bash -e script
                """.formatted(MpiLibrary.MPICH_4.hello(), MpiLibrary.OPEN_MPI_4.hello()))
                .succeeded();

        assertThat(result.lines())
                .filteredOn(line -> line.contains(" of 2 sum 1"))
                .hasSize(8);
        assertThat(result.stderr()).containsSubsequence("MPICH 4", "Open MPI 4", "MPICH 4", "Open MPI 4");
    }

    @Test
    void aDryRunSaysWhatWouldRunAndTouchesNothing() {
        Result result = new LocalShell().run("""
                printf '%s\\n' true false >t; jlaunch --tasks t 2>/dev/null; cp t.jlaunch-log before
                printf '%s\\n' '# more' 'N=1 -n 3 -wdir w%n ./absent <in' >>t
                dry='jlaunch -hosts n[1-2]:2 --resume=failed --task-output out --tasks t'
                $dry --explain | sed "s|$PWD|.|"; $dry --explain=json | tail -2 | head -1 | sed "s|$PWD|.|"
                cmp before t.jlaunch-log; ls | xargs
                echo '-n 5 true' | jlaunch -hosts a:4 --explain --tasks -; echo $?
                """);

        assertThat(result.stdout()).isEqualTo("""
                Slots: 4 on n[1-2]
                task 1 (t:1): skipped, as it has succeeded
                task 2 (t:2): 1 rank: false
                  stdout out/2.out
                task 3 (t:4): 3 ranks: N=1 -n 3 -wdir 'w%n' ./absent <in
                  in ./w3
                  stdin ./in
                  stdout out/3.out
                  problem: cannot run ./absent here: No such file or directory
                  problem: cannot read ./in
                3 tasks: 2 to run, 1 to skip, 1 with a problem
                {"number": 2, "line": 2, "action": "run", "ranks": 1, "command": "false", "directory": ".", \
                "stdin": null, "stdout": "out/2.out", "stderr": "out/2.err", "problems": []},
                before t t.jlaunch-log
                2
                """);
        assertThat(result.stderr())
                .isEqualTo("jlaunch: stdin:1: the task can never fit: it needs 5 slots, and there are 4\n");
    }

    @Test
    void theTimelineOfARunShowsEachTaskOnItsHostsFromAFileAsFromAStream() throws Exception {
        Result result = Site.FORK.run("""
                printf '%s\\n' '-n 8 sleep .2' "sh -c 'exit 3 # <&>'" >t; jlaunch --tasks t
                awk -F'\\t' 'NF == 11 && $9 >= 0 && $10 > 0 { print $8 }' t.jlaunch-log | sort >&2
                jlaunch --timeline t.jlaunch-log | tee svg | sed s/t.jlaunch-log/stdin/ | cmp - <(cat t.jlaunch-log | jlaunch --timeline -) && cat svg
                """).succeeded();

        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(result.stdout().getBytes(StandardCharsets.UTF_8)));
        assertThat(result.stderr()).endsWith("node1:0-5 node2:0-1\nnode2:2\n");
        assertThat(svg.getElementsByTagName("title").getLength()).isEqualTo(3);
        assertThat(svg.getDocumentElement().getTextContent())
                .contains("node1", "node2", "task 2: sh -c 'exit 3 # <&>'\nstatus 3", "2 tasks, 1 failed");
    }
}
