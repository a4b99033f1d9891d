package jlaunch.torque;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jlaunch.torque.DisTest.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import jlaunch.torque.TmProtocol.Reply;
import org.junit.jupiter.api.Test;

class TmProtocolTest {
    private final TmProtocol protocol = new TmProtocol(new PbsJob(Captures.jobScript()));
    private final List<String> written = Captures.wire("write");
    private final List<String> read = Captures.wire("read");

    @Test
    void requestsAreTheBytesThatLibtorqueSends() {
        assertThat(new String(protocol.init(1), ISO_8859_1)).isEqualTo(written.get(0));
        // The captured spawn also passes the variable A=1.
        assertThat(new String(protocol.spawn(2, 2, List.of("/bin/sleep", "30")), ISO_8859_1))
                .isEqualTo(written.get(1).replace("+3A=1", ""));
        assertThat(new String(protocol.obit(3, 2, 2), ISO_8859_1)).isEqualTo(written.get(2));
    }

    @Test
    void theRealMomsRepliesAreRead() throws IOException {
        InputStream in = bytes(read.get(0) + read.get(1) + read.get(3));
        assertThat(protocol.read(in, 1)).isEqualTo(new Reply(1, false, 4));
        assertThat(protocol.read(in, 1)).isEqualTo(new Reply(2, false, 2));
        assertThat(protocol.read(in, 1)).isEqualTo(new Reply(3, false, 271));
        assertThat(in).isEmpty();
        assertThat(TmProtocol.describeExit(271)).isEqualTo("was killed by signal 15");
    }

    @Test
    void aReplyCutShortAnywhereIsAHangUp() {
        for (int length = 0; length < read.getFirst().length(); length++) {
            InputStream in = bytes(read.getFirst().substring(0, length));
            assertThatThrownBy(() -> protocol.read(in, 1)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void torque2GetsItsOwnProtocolNumber() {
        TmProtocol old = new TmProtocol(new PbsJob(Captures.jobScript().with("PBS_VERSION", "TORQUE-2.5.13")));
        assertThat(new String(old.init(1), ISO_8859_1)).startsWith("+2+1+70.node1");
        assertThatThrownBy(() -> old.read(bytes(read.getFirst()), 1)).hasMessage("it speaks protocol 5.2, not 2.1");
    }
}
