package jlaunch.control.wire;

import com.google.common.primitives.Bytes;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import jlaunch.api.LaunchException;

/**
 * Both ends of a connection prove that they hold the launch's secret, in messages of fixed size. No I/O.
 *
 * <pre>
 * proxy:    "JLNC", nonce
 * launcher: "JLNC", nonce, proof
 * proxy:    proof
 * </pre>
 *
 * The proofs and a key for each direction derive from the secret and both nonces, so nothing can be replayed or
 * reflected. This layout never changes: versions are compared in the first signed frame.
 */
public final class Handshake {
    private static final byte[] MAGIC = "JLNC".getBytes(StandardCharsets.US_ASCII);
    private static final int GREETING = MAGIC.length + Secret.BYTES;

    private final Secret secret;
    private final boolean calling;
    private final byte[] nonce;
    private byte[] nonces = new byte[0];
    private int expected;

    /** The proxy is the one {@code calling}. The nonce is 16 random bytes. */
    public Handshake(Secret secret, boolean calling, byte[] nonce) {
        this.secret = secret;
        this.calling = calling;
        this.nonce = nonce;
        expected = calling ? GREETING + Secret.BYTES : GREETING;
    }

    /** What to send before anything has arrived. */
    public byte[] opening() {
        return calling ? Bytes.concat(MAGIC, nonce) : new byte[0];
    }

    /** The size of the next message; 0 when the peer has proved itself. */
    public int expected() {
        return expected;
    }

    /** Takes the next message and returns the reply. */
    public byte[] accept(byte[] message) {
        if (nonces.length > 0) {
            check(message, proof('p'));
            expected = 0;
            return new byte[0];
        }
        check(Arrays.copyOf(message, MAGIC.length), MAGIC);
        byte[] theirs = Arrays.copyOfRange(message, MAGIC.length, GREETING);
        nonces = calling ? Bytes.concat(nonce, theirs) : Bytes.concat(theirs, nonce);
        if (!calling) {
            expected = Secret.BYTES;
            return Bytes.concat(MAGIC, nonce, proof('l'));
        }
        check(Arrays.copyOfRange(message, GREETING, message.length), proof('l'));
        expected = 0;
        return proof('p');
    }

    /** The framing for the rest of the connection. */
    public Frames frames() {
        Secret up = secret.derive('u', nonces);
        Secret down = secret.derive('d', nonces);
        return calling ? Frames.signed(up, down) : Frames.signed(down, up);
    }

    private byte[] proof(char who) {
        return secret.derive(who, nonces).proof();
    }

    private static void check(byte[] received, byte[] wanted) {
        if (!MessageDigest.isEqual(received, wanted)) {
            throw LaunchException.system("the peer does not belong to this launch");
        }
    }
}
