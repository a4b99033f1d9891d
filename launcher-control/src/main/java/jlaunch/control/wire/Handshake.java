package jlaunch.control.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jlaunch.control.wire.Cryptography.KEY_BYTES;
import static jlaunch.control.wire.Cryptography.TAG_BYTES;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.Cryptography.Slice;

/**
 * Both ends of a connection prove that they hold the launch's secret, and agree on keys that a listener cannot derive
 * even with that secret. This is {@code Noise_NNpsk0_25519_AESGCM_SHA256} of the Noise Protocol Framework, revision 34,
 * with empty payloads, and the methods bear its names. No I/O.
 *
 * <pre>
 * proxy:    "JLN2", ephemeral key, tag     (psk, e)
 * launcher: ephemeral key, tag             (e, ee)
 * </pre>
 *
 * A stranger costs the launcher no key exchange. One who repeats a proxy's message gets an answer, but can neither read
 * nor write a frame. Versions are compared in the first frame.
 */
public final class Handshake {
    private static final byte[] PROTOCOL = "Noise_NNpsk0_25519_AESGCM_SHA256".getBytes(US_ASCII);
    private static final byte[] PROLOGUE = "JLN2".getBytes(US_ASCII);
    private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, KEY_BYTES);
    private static final byte[] NOTHING = {};
    private static final int MESSAGE = KEY_BYTES + TAG_BYTES;

    private final Cryptography cryptography;
    private final Secret secret;
    private final boolean calling;
    private final byte[] privateKey;
    private byte[] chainingKey = PROTOCOL;
    private byte[] hash = PROTOCOL;
    private byte[] key = NOTHING;
    private int expected;

    /** The proxy is the one {@code calling}. The private key is 32 random bytes, for this connection alone. */
    public Handshake(Cryptography cryptography, Secret secret, boolean calling, byte[] privateKey) {
        this.cryptography = cryptography;
        this.secret = secret;
        this.calling = calling;
        this.privateKey = privateKey;
        expected = calling ? MESSAGE : PROLOGUE.length;
    }

    /** What to send before anything has arrived. Call it once. */
    public byte[] opening() {
        if (!calling) {
            return NOTHING;
        }
        begin();
        byte[] own = mixEphemeral(cryptography.x25519(privateKey, BASE_POINT));
        return Bytes.concat(PROLOGUE, own, encryptAndHash());
    }

    /** The size of the next message; 0 when the peer has proved itself. */
    public int expected() {
        return expected;
    }

    /** Takes the next message and returns the reply. */
    public byte[] accept(byte[] message) {
        if (expected == PROLOGUE.length) {
            check(Arrays.equals(message, PROLOGUE));
            expected = MESSAGE;
            return NOTHING;
        }
        if (!calling) {
            begin();
        }
        byte[] theirs = mixEphemeral(Arrays.copyOf(message, KEY_BYTES));
        if (calling) {
            check(!Arrays.equals(message, refusal()));
            mixKey(cryptography.x25519(privateKey, theirs));
        }
        decryptAndHash(Arrays.copyOfRange(message, KEY_BYTES, MESSAGE));
        expected = 0;
        if (calling) {
            return NOTHING;
        }
        byte[] own = mixEphemeral(cryptography.x25519(privateKey, BASE_POINT));
        mixKey(cryptography.x25519(privateKey, theirs));
        return Bytes.concat(own, encryptAndHash());
    }

    /** What the launcher answers when it cannot {@link #accept} a message, so that a proxy does not call again. */
    static byte[] refusal() {
        return new byte[MESSAGE];
    }

    /** The framing for the rest of the connection. */
    public Frames frames() {
        byte[][] keys = hkdf(NOTHING, 2);
        CipherState up = new CipherState(cryptography, keys[0]);
        CipherState down = new CipherState(cryptography, keys[1]);
        return calling ? new Frames(up, down) : new Frames(down, up);
    }

    /** The prologue and the token "psk". */
    private void begin() {
        mixHash(PROLOGUE);
        byte[][] keys = hkdf(cryptography.sha256(secret.bytes()), 3);
        chainingKey = keys[0];
        mixHash(keys[1]);
        key = keys[2];
    }

    /** The token "e". */
    private byte[] mixEphemeral(byte[] publicKey) {
        mixHash(publicKey);
        mixKey(publicKey);
        return publicKey;
    }

    private void mixHash(byte[] data) {
        hash = cryptography.sha256(Bytes.concat(hash, data));
    }

    private void mixKey(byte[] material) {
        byte[][] keys = hkdf(material, 2);
        chainingKey = keys[0];
        key = keys[1];
    }

    private byte[] encryptAndHash() {
        byte[] tag = new byte[TAG_BYTES];
        new CipherState(cryptography, key).encrypt(hash, Slice.of(NOTHING), Slice.of(tag));
        mixHash(tag);
        return tag;
    }

    private void decryptAndHash(byte[] tag) {
        check(new CipherState(cryptography, key).decrypt(hash, Slice.of(tag), Slice.of(NOTHING)));
        mixHash(tag);
    }

    private byte[][] hkdf(byte[] material, int count) {
        byte[] extracted = cryptography.hmac(chainingKey, material);
        byte[][] keys = new byte[count][];
        for (int i = 0; i < count; i++) {
            keys[i] = cryptography.hmac(
                    extracted, Bytes.concat(i == 0 ? NOTHING : keys[i - 1], new byte[] {(byte) (i + 1)}));
        }
        return keys;
    }

    private static void check(boolean proved) {
        if (!proved) {
            throw LaunchException.system("the peer does not belong to this launch, or is another version of jlaunch");
        }
    }
}
