package jlaunch.control.wire;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Self;

/**
 * A 128-bit key for SipHash-2-4, which signs control frames and derives further keys. HMAC would cost each process the
 * start of the JDK's security providers, and be several times slower a byte without the optimising compiler.
 */
public final class Secret {
    static final int BYTES = 16;

    private final byte[] key;
    private final long key0;
    private final long key1;

    private Secret(byte[] key) {
        this.key = key;
        ByteBuffer halves = ByteBuffer.wrap(key);
        key0 = halves.getLong();
        key1 = halves.getLong();
    }

    public static Secret random() {
        return new Secret(Self.randomBytes(BYTES));
    }

    /** From a secret that the scheduler gives to every node. Each connection adds nonces of its own. */
    public static Secret fromCookie(String variable, Environment environment) {
        String cookie = environment.get(variable).orElseThrow(() -> LaunchException.input(variable + " is not set"));
        return new Secret(new byte[BYTES]).derive('k', ByteText.encode(cookie));
    }

    public static Secret parse(String line) {
        if (line.length() != 2 * BYTES || !line.chars().allMatch(HexFormat::isHexDigit)) {
            throw LaunchException.system("the launch's secret did not arrive on stdin");
        }
        return new Secret(HexFormat.of().parseHex(line));
    }

    public String line() {
        return HexFormat.of().formatHex(key);
    }

    /** A new key for one purpose and context. */
    Secret derive(char purpose, byte[] context) {
        ByteBuffer derived = ByteBuffer.allocate(BYTES);
        return new Secret(derived.putLong(sign(2L * purpose, context))
                .putLong(sign(2L * purpose + 1, context))
                .array());
    }

    /** A key either signs frames or has others derived from it, never both. */
    long sign(long sequence, byte[] bytes) {
        return SipHash.hash(key0, key1, sequence, bytes);
    }

    /** Proof of holding this key, which does not give away the key that it was derived from. */
    byte[] proof() {
        return key;
    }
}
