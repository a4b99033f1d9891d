package jlaunch.control.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import jlaunch.api.LaunchException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ControlChannelTest {
    private static final Secret SECRET = Secret.parse("000102030405060708090a0b0c0d0e0f");

    private record Ends(Frames proxy, Frames launcher) {}

    @Property(seed = "4")
    void framesArriveWholeHoweverTheStreamIsCut(
            @ForAll @Size(max = 8) List<byte[]> payloads, @ForAll @IntRange(min = 1, max = 40) int cut) {
        Ends ends = connect(SECRET, 1);
        byte[] stream = Bytes.concat(
                payloads.stream().map(payload -> wire(ends.proxy, payload)).toArray(byte[][]::new));
        ByteQueue arrived = new ByteQueue();
        List<byte[]> received = new ArrayList<>();
        for (int at = 0; at < stream.length; at += cut) {
            arrived.add(Arrays.copyOfRange(stream, at, Math.min(stream.length, at + cut)));
            for (byte[] payload; (payload = ends.launcher.unwrap(arrived)) != null; ) {
                received.add(payload);
            }
        }
        assertThat(received).containsExactlyElementsOf(payloads);
    }

    @Property(seed = "5")
    void oneFlippedBitIsNoticed(@ForAll byte[] payload, @ForAll @IntRange(max = 9999) int bit) {
        Ends ends = connect(SECRET, 1);
        byte[] frame = wire(ends.proxy, payload);
        frame[4 + bit / 8 % (frame.length - 4)] ^= (byte) (1 << bit % 8);

        assertRefused(ends.launcher, frame, "altered");
    }

    @Test
    void aFrameCannotBeRepeatedReflectedOrMovedToAnotherConnection() {
        Ends ends = connect(SECRET, 1);
        byte[] frame = wire(ends.proxy, new byte[] {7});

        assertThat(ends.launcher.unwrap(queue(frame))).containsExactly(7);
        assertRefused(ends.launcher, frame, "altered");
        assertRefused(ends.proxy, frame, "altered");
        assertRefused(connect(SECRET, 2).launcher, frame, "altered");
    }

    @Property(seed = "15")
    void theSignatureIsGuavasSipHash(@ForAll long key0, @ForAll long key1, @ForAll long first, @ForAll byte[] bytes) {
        assertThat(SipHash.hash(key0, key1, first, bytes))
                .isEqualTo(Hashing.sipHash24(key0, key1)
                        .newHasher()
                        .putLong(first)
                        .putBytes(bytes)
                        .hash()
                        .asLong());
    }

    @Test
    void aHugeFrameIsRefusedByItsLength() {
        assertRefused(Frames.unsigned(), new byte[] {0x7F, 0, 0, 0}, "over the limit");
        assertRefused(Frames.unsigned(), new byte[] {-1, 0, 0, 0}, "over the limit");
    }

    @Test
    void neitherEndAcceptsAPeerWithoutTheSecret() {
        assertThatThrownBy(() -> connect(Secret.parse("f".repeat(32)), 1)).hasMessageContaining("does not belong");

        Handshake launcher = new Handshake(SECRET, false, new byte[16]);
        byte[] reply = launcher.accept(new Handshake(SECRET, true, new byte[16]).opening());
        byte[] itsOwnProof = Arrays.copyOfRange(reply, reply.length - 16, reply.length);
        assertThatThrownBy(() -> launcher.accept(itsOwnProof)).hasMessageContaining("does not belong");
    }

    @Property(seed = "6")
    void valuesComeBackAsWritten(
            @ForAll long number,
            @ForAll Map<@AlphaChars String, @AlphaChars String> map,
            @ForAll List<@IntRange(max = 50) Integer> nodes) {
        int[] rising = new TreeSet<>(nodes).stream().mapToInt(node -> node).toArray();
        Decoder in =
                new Decoder(new Encoder().number(number).map(map).rising(rising).toBytes());

        assertThat(in.longNumber()).isEqualTo(number);
        assertThat(in.map()).isEqualTo(map);
        assertThat(in.rising()).isEqualTo(rising);
        assertThat(in.hasMore()).isFalse();
    }

    private static Ends connect(Secret proxysSecret, int nonce) {
        byte[] nonceBytes = new byte[16];
        nonceBytes[0] = (byte) nonce;
        Handshake proxy = new Handshake(proxysSecret, true, new byte[16]);
        Handshake launcher = new Handshake(SECRET, false, nonceBytes);
        launcher.accept(proxy.accept(launcher.accept(proxy.opening())));
        assertThat(proxy.expected() + launcher.expected()).isZero();
        return new Ends(proxy.frames(), launcher.frames());
    }

    private static byte[] wire(Frames frames, byte[] payload) {
        return Bytes.concat(frames.wrap(payload).toArray(byte[][]::new));
    }

    private static ByteQueue queue(byte[] bytes) {
        ByteQueue queue = new ByteQueue();
        queue.add(bytes);
        return queue;
    }

    private static void assertRefused(Frames frames, byte[] frame, String why) {
        assertThatThrownBy(() -> frames.unwrap(queue(frame)))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining(why);
    }
}
