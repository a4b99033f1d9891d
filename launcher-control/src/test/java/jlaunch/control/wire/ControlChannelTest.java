package jlaunch.control.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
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

    private static final Cryptography OPENSSL = OpenSsl.load().orElseThrow();
    private static final Cryptography JDK = new JdkCryptography();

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
        frame[bit / 8 % frame.length] ^= (byte) (1 << bit % 8);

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

    @Property(seed = "15", tries = 20)
    void openSslAndTheJdkUnderstandEachOther(@ForAll @IntRange(max = 3_000_000) int size, @ForAll byte nonce) {
        byte[] payload = new byte[size];
        new Random(size).nextBytes(payload);
        Ends ends = connect(JDK, SECRET, nonce);

        assertThat(ends.launcher.unwrap(queue(wire(ends.proxy, payload)))).isEqualTo(payload);
        assertThat(ends.proxy.unwrap(queue(wire(ends.launcher, payload)))).isEqualTo(payload);
    }

    /** The expected bytes are what dissononce 0.34.3, another implementation of Noise, makes of the same keys. */
    @Test
    void theWireIsNoise() {
        Handshake proxy = new Handshake(OPENSSL, SECRET, true, key(1));
        byte[] opening = proxy.opening();
        byte[] reply = answer(new Handshake(OPENSSL, SECRET, false, key(2)), opening);
        proxy.accept(reply);

        assertThat(opening)
                .asHexString()
                .isEqualToIgnoringCase("4a4c4e32" + "a4e09292b651c278b9772c569f5fa9bb13d906b46ab68c9df9dc2b4409f8a209"
                        + "f519266bc6162ec2f386443eff1c781e");
        assertThat(reply)
                .asHexString()
                .isEqualToIgnoringCase("ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d59"
                        + "bbc31a0ed2cd1ff0d0610d0b6ab353b7");
        assertThat(wire(proxy.frames(), new byte[] {7}))
                .asHexString()
                .isEqualToIgnoringCase("29a44528448e8d710c2613d5a50513d596f9bc5958b7a4d66ee95d2aa7e2c144fde784be59");
    }

    @Test
    void aHugeFrameIsRefusedByItsLength() {
        assertRefused(Frames.plain(), new byte[] {0x7F, 0, 0, 0}, "over the limit");
        assertRefused(Frames.plain(), new byte[] {-1, 0, 0, 0}, "over the limit");
    }

    @Test
    void neitherEndAcceptsAPeerWithoutTheSecret() {
        assertThatThrownBy(() -> connect(Secret.parse("f".repeat(32)), 1)).hasMessageContaining("does not belong");

        Handshake proxy = new Handshake(OPENSSL, SECRET, true, key(1));
        byte[] itsOwnProof = Arrays.copyOfRange(proxy.opening(), 4, 52);
        assertThatThrownBy(() -> proxy.accept(itsOwnProof)).hasMessageContaining("does not belong");
        assertThatThrownBy(() -> proxy.accept(Handshake.refusal())).hasMessageContaining("does not belong");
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
        return connect(OPENSSL, proxysSecret, nonce);
    }

    private static Ends connect(Cryptography proxys, Secret proxysSecret, int nonce) {
        Handshake proxy = new Handshake(proxys, proxysSecret, true, key(0));
        Handshake launcher = new Handshake(OPENSSL, SECRET, false, key(nonce));
        proxy.accept(answer(launcher, proxy.opening()));
        assertThat(proxy.expected() + launcher.expected()).isZero();
        return new Ends(proxy.frames(), launcher.frames());
    }

    private static byte[] answer(Handshake launcher, byte[] opening) {
        ByteQueue arrived = queue(opening);
        launcher.accept(arrived.take(launcher.expected()));
        return launcher.accept(arrived.take(launcher.expected()));
    }

    private static byte[] key(int filling) {
        byte[] key = new byte[Cryptography.KEY_BYTES];
        Arrays.fill(key, (byte) filling);
        return key;
    }

    private static byte[] wire(Frames frames, byte[] payload) {
        return frames.whole(payload);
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
