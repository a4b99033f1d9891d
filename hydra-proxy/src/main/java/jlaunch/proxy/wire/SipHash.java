package jlaunch.proxy.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * SipHash-2-4 of one word followed by some bytes. Guava has it too, and the tests compare the two; but without the
 * optimising compiler Guava's takes five times as long, and every byte of a remote rank's output passes through here.
 */
final class SipHash {
    private SipHash() {}

    static long hash(long key0, long key1, long first, byte[] bytes) {
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int whole = bytes.length & -Long.BYTES;
        long last = (long) (Long.BYTES + bytes.length) << 56;
        for (int i = whole; i < bytes.length; i++) {
            last |= (bytes[i] & 0xFFL) << (8 * (i - whole));
        }
        long v0 = key0 ^ 0x736f6d6570736575L;
        long v1 = key1 ^ 0x646f72616e646f6dL;
        long v2 = key0 ^ 0x6c7967656e657261L;
        long v3 = key1 ^ 0x7465646279746573L;
        // Two rounds for each word. The four rounds of the finish are two more turns with an empty word.
        for (int at = -Long.BYTES; at <= whole + 2 * Long.BYTES; at += Long.BYTES) {
            long word = at >= 0 && at < whole ? words.getLong(at) : at < 0 ? first : at == whole ? last : 0;
            v2 ^= at == whole + Long.BYTES ? 0xFF : 0;
            v3 ^= word;
            for (int round = 0; round < 2; round++) {
                v0 += v1;
                v2 += v3;
                v1 = Long.rotateLeft(v1, 13) ^ v0;
                v3 = Long.rotateLeft(v3, 16) ^ v2;
                v0 = Long.rotateLeft(v0, 32) + v3;
                v2 += v1;
                v1 = Long.rotateLeft(v1, 17) ^ v2;
                v3 = Long.rotateLeft(v3, 21) ^ v0;
                v2 = Long.rotateLeft(v2, 32);
            }
            v0 ^= word;
        }
        return v0 ^ v1 ^ v2 ^ v3;
    }
}
