package jlaunch.control.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * SipHash-2-4 of one word followed by some bytes. Guava has it too, and the tests compare the two; but without the
 * optimising compiler Guava's takes five times as long, and every byte of a remote rank's output passes through here.
 */
final class SipHash {
    private static final int BLOCK_WORDS = 1024;

    private long v0;
    private long v1;
    private long v2;
    private long v3;

    private SipHash(long key0, long key1) {
        v0 = key0 ^ 0x736f6d6570736575L;
        v1 = key1 ^ 0x646f72616e646f6dL;
        v2 = key0 ^ 0x6c7967656e657261L;
        v3 = key1 ^ 0x7465646279746573L;
    }

    static long hash(long key0, long key1, long first, byte[] bytes) {
        SipHash state = new SipHash(key0, key1);
        state.absorb(new long[] {first}, 1);
        LongBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] block = new long[Math.min(BLOCK_WORDS, words.remaining())];
        while (words.hasRemaining()) {
            int count = Math.min(block.length, words.remaining());
            words.get(block, 0, count);
            state.absorb(block, count);
        }
        int whole = bytes.length & -Long.BYTES;
        long last = (long) (Long.BYTES + bytes.length) << 56;
        for (int i = whole; i < bytes.length; i++) {
            last |= (bytes[i] & 0xFFL) << (8 * (i - whole));
        }
        state.absorb(new long[] {last}, 1);
        state.v2 ^= 0xFF;
        state.absorb(new long[2], 2); // The four rounds of the finish are those of two empty words.
        return state.v0 ^ state.v1 ^ state.v2 ^ state.v3;
    }

    /** Two rounds for each word. Rotations are spelled out, because a call is dear until the method is compiled. */
    private void absorb(long[] words, int count) {
        long a = v0;
        long b = v1;
        long c = v2;
        long d = v3;
        for (int i = 0; i < count; i++) {
            d ^= words[i];
            for (int round = 0; round < 2; round++) {
                a += b;
                c += d;
                b = (b << 13 | b >>> 51) ^ a;
                d = (d << 16 | d >>> 48) ^ c;
                a = (a << 32 | a >>> 32) + d;
                c += b;
                b = (b << 17 | b >>> 47) ^ c;
                d = (d << 21 | d >>> 43) ^ a;
                c = c << 32 | c >>> 32;
            }
            a ^= words[i];
        }
        v0 = a;
        v1 = b;
        v2 = c;
        v3 = d;
    }
}
