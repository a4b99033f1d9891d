package jlaunch.proxy.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.Call;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class Pmi1Test {
    private static final String INIT = "cmd=init pmi_version=1 pmi_subversion=1\n";
    private static final String BARRIER = "cmd=barrier_in\n";

    private final PretendJob job = new PretendJob(2, 1);

    @Test
    void aRankLearnsAboutItsWorld() {
        assertThat(
                        job.send(
                                2,
                                INIT + "cmd=get_maxes\ncmd=get_appnum\ncmd=get_my_kvsname\ncmd=get_universe_size\n"
                                        + "cmd=get kvsname=kvs key=PMI_process_mapping\ncmd=get kvsname=kvs key=no\ncmd=finalize\n"))
                .isEqualTo("""
                        cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=2
                        cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024
                        cmd=appnum rc=0 appnum=0
                        cmd=my_kvsname rc=0 kvsname=kvs
                        cmd=universe_size rc=0 size=40
                        cmd=get_result rc=0 value=(vector,(0,1,2),(1,1,1))
                        cmd=get_result rc=1 msg=key_not_found
                        cmd=finalize_ack rc=0
                        """);
    }

    @Test
    void aBarrierHoldsAllAndSendsOneMessageANode() {
        assertThat(job.send(0, BARRIER) + job.send(2, BARRIER)).isEmpty();

        assertThat(List.of(job.send(1, BARRIER), job.heard(0), job.heard(2)))
                .containsOnly("cmd=barrier_out rc=0 tag=0\n");
        assertThat(job.fenceMessages).isEqualTo(2);
    }

    @Property(seed = "9")
    void aValueCrossesNodesUnchangedHoweverItArrives(
            @ForAll @CharRange(from = '!', to = '~') @StringLength(min = 1, max = 300) String value,
            @ForAll @IntRange(min = 1, max = 9) int cut) {
        PretendJob two = new PretendJob(1, 1);
        String put = "cmd=put kvsname=kvs key=-k value=" + value + "\n" + BARRIER;
        for (int at = 0; at < put.length(); at += cut) {
            two.send(0, put.substring(at, Math.min(put.length(), at + cut)));
        }
        two.send(1, BARRIER);

        assertThat(two.send(1, "cmd=get kvsname=kvs key=-k\n")).isEqualTo("cmd=get_result rc=0 value=" + value + "\n");
    }

    @Test
    void aTrailingBlankInAKeyDoesNotCount() {
        job.send(0, "cmd=put kvsname=kvs key=ip0  value=1-2-3 \n");

        assertThat(job.send(1, "cmd=get kvsname=kvs key=ip0 \ncmd=get key=ip0\n"))
                .isEqualTo("cmd=get_result rc=0 value=1-2-3\n".repeat(2));
    }

    @Test
    void groupBarriersWithDifferentTagsOverlap() {
        job.send(0, "cmd=put key=a value=1\ncmd=barrier_in group=0,2:7\ncmd=barrier_in group=NODE:8\n");

        assertThat(job.send(1, "cmd=barrier_in group=NODE:8\n"))
                .isEqualTo(job.heard(0))
                .endsWith("tag=8\n");
        assertThat(job.send(2, "cmd=barrier_in group=2,0:7\n"))
                .isEqualTo(job.heard(0))
                .endsWith("tag=7\n");
        assertThat(job.send(2, "cmd=get key=a\n")).endsWith("value=1\n");
    }

    @Test
    void severalProgramsAreOneSpawnWithOneAnswer() {
        String first = block("nprocs=2,execname=./a b,totspawns=2,spawnssofar=1,argcnt=1,arg1=x=y z,"
                + "preput_num=1,preput_key_0=PORT,preput_val_0=tag#0$,info_num=0");
        String second = block("nprocs=1,execname=c,totspawns=2,spawnssofar=2,info_num=1,info_key_0=host,info_val_0=n1");

        assertThat(job.send(1, first)).isEmpty();
        assertThat(job.send(1, second)).isEqualTo("cmd=spawn_result rc=0\n");
        assertThat(job.calls)
                .containsExactly(new Call.Spawn(
                        0,
                        1,
                        List.of(
                                new Call.Program(2, List.of("./a b", "x=y z"), Map.of(), Map.of()),
                                new Call.Program(1, List.of("c"), Map.of("host", "n1"), Map.of())),
                        Map.of("PORT", "tag#0$")));
    }

    @Test
    void aServiceNameMayHaveBlanksAndAMissIsAnError() {
        job.answer = Call.Result.REFUSED;

        assertThat(job.send(0, "cmd=lookup_name service=my svc\n")).startsWith("cmd=lookup_result rc=1");
        assertThat(job.calls).containsExactly(new Call.Lookup("my svc", 0));
    }

    @Test
    void anAbortCodeThatAShellWouldTakeForSuccessIsAFailure() {
        job.send(0, "cmd=abort exitcode=256 message=no a=b here\n");

        assertThat(job.aborts).containsExactly("1: rank 0 called MPI_Abort with code 256: no a=b here");
    }

    @Test
    void aBarrierThatLacksADepartedRankEndsTheJobWhicheverComesFirst() {
        job.nodes.get(0).attendance.departed(2, 1, false);
        assertThat(job.aborts).isEmpty();
        job.send(0, BARRIER);

        job.send(2, BARRIER);
        job.nodes.get(1).attendance.departed(1, 1, false);
        job.nodes.get(1).checkBarriers();

        assertThat(job.aborts)
                .map(abort -> abort.substring(0, 19))
                .containsExactly("1: rank 2 has ended", "1: rank 1 has ended");
    }

    @Test
    void anEndlessLineEndsTheJob() {
        job.send(0, "cmd=put key=" + "k".repeat(1 << 20));

        assertThat(job.aborts).singleElement().asString().contains("longer than the limit");
    }

    @Property(seed = "10", tries = 1000)
    void everyLineIsAnsweredOrEndsTheJob(
            @ForAll @Chars({'k', 'e', 'y', '=', ' ', ':', ',', '1'}) @StringLength(max = 16) String rest) {
        for (String command : List.of("cmd=get ", "cmd=put key=", "cmd=barrier_in group=", "cmd=", "x")) {
            PretendJob one = new PretendJob(1);
            String reply = one.send(0, command + rest + "\n");

            assertThat(reply.lines().count() + one.aborts.size()).isEqualTo(1);
        }
    }

    private static String block(String fields) {
        return ("mcmd=spawn," + fields + ",endcmd,").replace(',', '\n');
    }
}
