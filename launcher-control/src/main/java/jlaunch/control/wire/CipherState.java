package jlaunch.control.wire;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import jlaunch.control.wire.Cryptography.Slice;

/** A key and the count of its uses, which is the nonce. So a piece cannot be dropped, repeated or moved unnoticed. */
final class CipherState {
    private static final byte[] NONCE_PREFIX = new byte[4];

    private final Cryptography cryptography;
    private final byte[] key;
    private long uses;

    CipherState(Cryptography cryptography, byte[] key) {
        this.cryptography = cryptography;
        this.key = key;
    }

    void encrypt(byte[] associated, Slice plain, Slice into) {
        cryptography.encrypt(key, nextNonce(), associated, plain, into);
    }

    /** Returns whether the piece is genuine. */
    boolean decrypt(byte[] associated, Slice sealed, Slice into) {
        return cryptography.decrypt(key, nextNonce(), associated, sealed, into);
    }

    private byte[] nextNonce() {
        return Bytes.concat(NONCE_PREFIX, Longs.toByteArray(uses++));
    }
}
