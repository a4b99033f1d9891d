package jlaunch.control.wire;

import java.util.Arrays;

/** Bytes that have arrived on a stream and wait to be a whole message. */
public final class ByteQueue {
    private static final byte[] EMPTY = {};

    private byte[] buffer = EMPTY;
    private int start;
    private int end;

    /** Adds bytes, keeping the array. */
    public void add(byte[] bytes) {
        if (size() == 0) {
            buffer = bytes;
            start = 0;
            end = bytes.length;
            return;
        }
        if (buffer.length - end < bytes.length) {
            buffer = Arrays.copyOfRange(buffer, start, start + 2 * size() + bytes.length);
            end -= start;
            start = 0;
        }
        System.arraycopy(bytes, 0, buffer, end, bytes.length);
        end += bytes.length;
    }

    public int size() {
        return end - start;
    }

    /** The position of a byte, searching from another position on; or -1. */
    public int indexOf(char wanted, int from) {
        for (int i = start + from; i < end; i++) {
            if (buffer[i] == wanted) {
                return i - start;
            }
        }
        return -1;
    }

    public byte[] peek(int count) {
        return Arrays.copyOfRange(buffer, start, start + count);
    }

    public byte[] take(int count) {
        byte[] taken = peek(count);
        skip(count);
        return taken;
    }

    /** As {@link #take} without the copy: the slice holds until more bytes are added. */
    Cryptography.Slice lend(int count) {
        Cryptography.Slice slice = new Cryptography.Slice(buffer, start, count);
        skip(count);
        return slice;
    }

    public void skip(int count) {
        start += count;
        if (start == end) {
            buffer = EMPTY;
            start = 0;
            end = 0;
        }
    }
}
