package jlaunch.proxy.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.control.protocol.Call;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class Pmi2Test {
    private final PretendJob job = started();

    @Test
    void aRankLearnsAboutItsWorld() {
        assertThat(ask(2, "cmd=fullinit;pmirank=2;")).contains(";rc=0;", ";rank=2;size=3;appnum=0;");
        assertThat(ask(2, "cmd=job-getid;")).isEqualTo("cmd=job-getid-response;rc=0;jobid=kvs;");
        assertThat(ask(2, "cmd=info-getjobattr;key=universeSize;")).endsWith("found=TRUE;value=40;");
        assertThat(ask(2, "cmd=info-getjobattr;key=PMI_hwloc_xmlfile;")).endsWith("rc=0;found=FALSE;");
    }

    @Property(seed = "11")
    void aValueCrossesNodesWithItsSemicolons(
            @ForAll @CharRange(from = ' ', to = '~') @StringLength(min = 1) String value) {
        PretendJob fresh = started();
        String escaped = value.replace(";", ";;");
        fresh.send(0, framed("cmd=kvs-put;key=k;value=" + escaped + ";"));
        List.of(0, 1, 2).forEach(rank -> fresh.send(rank, framed("cmd=kvs-fence;")));

        assertThat(fresh.send(2, framed("cmd=kvs-get;jobid=kvs;srcid=-1;key=k;")))
                .endsWith(";found=TRUE;value=" + escaped + ";");
    }

    @Test
    void aThreadThatWaitsForANodeAttributeDoesNotHoldUpAnother() {
        assertThat(ask(0, "cmd=info-getnodeattr;thrid=0xA;key=k;wait=TRUE;")).isEmpty();
        assertThat(ask(0, "cmd=job-getid;thrid=0xB;")).contains(";thrid=0xB;");
        ask(1, "cmd=info-putnodeattr;key=k;value=v;");

        assertThat(job.heard(0)).endsWith("cmd=info-getnodeattr-response;thrid=0xA;rc=0;found=TRUE;value=v;");
        assertThat(ask(2, "cmd=info-getnodeattr;key=k;wait=FALSE;")).endsWith("found=FALSE;");
    }

    @Test
    void theRingGivesEachRankWhatItsNeighboursOffer() {
        ask(0, "cmd=ring;ring-count=1;ring-left=l0;ring-right=r0;");
        ask(1, "cmd=ring;ring-count=1;ring-left=l1;ring-right=r1;");

        assertThat(ask(2, "cmd=ring;ring-count=1;ring-left=l2;ring-right=r2;"))
                .endsWith("ring-count=2;ring-left=r1;ring-right=l0;");
        assertThat(job.heard(0)).endsWith("ring-count=0;ring-left=r2;ring-right=l1;");
    }

    @Test
    void aSpawnHasItsProgramsInOneRequest() {
        job.answer = new Call.Result(true, ByteText.encode("child"));

        assertThat(ask(
                        0,
                        "cmd=spawn;ncmds=2;preputcount=1;ppkey0=P;ppval0=v;subcmd=a;maxprocs=2;argc=1;argv0=x;infokeycount=0;"
                                + "subcmd=b;maxprocs=1;argc=1;argv0=y;infokeycount=1;infokey0=wdir;infoval0=/;"))
                .endsWith("rc=0;jobid=child;");
        assertThat(((Call.Spawn) job.calls.getFirst()).programs())
                .containsExactly(
                        new Call.Program(2, List.of("a", "x"), Map.of(), Map.of()),
                        new Call.Program(1, List.of("b", "y"), Map.of("wdir", "/"), Map.of()));
    }

    @Test
    void afterFinalizeTheNextProgramOfTheRankStartsInVersionOne() {
        assertThat(job.send(0, "13    cmd=finalize;")).endsWith("cmd=finalize-response;rc=0;");
        assertThat(job.send(0, "cmd=get_appnum\n")).isEqualTo("cmd=appnum rc=0 appnum=0\n");
    }

    private static PretendJob started() {
        PretendJob job = new PretendJob(2, 1);
        for (int rank = 0; rank < 3; rank++) {
            assertThat(job.send(rank, "cmd=init pmi_version=2 pmi_subversion=0\n"))
                    .contains("rc=0 pmi_version=2");
        }
        return job;
    }

    private String ask(int rank, String request) {
        String reply = job.send(rank, framed(request));
        assertThat(reply).isEqualTo(reply.isEmpty() ? "" : framed(reply.substring(6)));
        return reply.isEmpty() ? "" : reply.substring(6);
    }

    private static String framed(String message) {
        return "%6d%s".formatted(message.length(), message);
    }
}
