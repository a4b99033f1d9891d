package jlaunch.control.wire;

/** The algorithms of the control channel: SHA-256, HMAC, X25519 and AES-256-GCM. Keys are 32 bytes. */
public interface Cryptography {
    int KEY_BYTES = 32;
    int TAG_BYTES = 16;

    /** The most that is encrypted at once, as Noise has it. */
    int LARGEST_PIECE = 65535 - TAG_BYTES;

    /** The system's OpenSSL; on a node without it the JDK's, which is slower. The first call blocks. */
    static Cryptography ofNode() {
        final class Loaded {
            static final Cryptography ONCE = OpenSsl.load().orElseGet(JdkCryptography::new);
        }
        return Loaded.ONCE;
    }

    byte[] sha256(byte[] data);

    byte[] hmac(byte[] key, byte[] data);

    /** Throws {@link jlaunch.api.LaunchException} for a point of small order. */
    byte[] x25519(byte[] privateKey, byte[] point);

    /** Encrypts a piece into {@code length + TAG_BYTES} bytes. The nonce is 12 bytes. */
    void encrypt(byte[] key, byte[] nonce, byte[] associated, Slice plain, Slice into);

    /** The reverse. Returns whether the piece is genuine. */
    boolean decrypt(byte[] key, byte[] nonce, byte[] associated, Slice sealed, Slice into);

    /** A part of an array. */
    record Slice(byte[] array, int offset, int length) {
        static Slice of(byte[] whole) {
            return new Slice(whole, 0, whole.length);
        }
    }
}
