package jlaunch.control.wire;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.Cryptography.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Frames on a byte stream: a length, and then the payload in pieces of at most 64 KiB. The length and each piece are
 * encrypted one by one, and only when the stream has room, so a payload that many channels send is held once. No I/O.
 */
public final class Frames {
    /** Room for the addresses of a million ranks. */
    public static final int LARGEST = 512 << 20;

    /** How much is put into one write. */
    private static final int WRITE_BYTES = 128 << 10;

    /** A length is believed once this much of its payload has come. */
    private static final int FIRST_ROOM = 1 << 20;

    private static final byte[] NOTHING = {};

    private final @Nullable CipherState sending;
    private final @Nullable CipherState receiving;
    private final int tagBytes;
    private final Queue<Slice> unsent = new ArrayDeque<>();

    /** The length of the frame that is arriving, or -1 between frames. */
    private int expected = -1;

    private byte[] arriving = NOTHING;
    private int filled;

    Frames(@Nullable CipherState sending, @Nullable CipherState receiving) {
        this.sending = sending;
        this.receiving = receiving;
        tagBytes = sending == null ? 0 : Cryptography.TAG_BYTES;
    }

    /** For a local socket, where the kernel vouches for the peer and nobody can listen. */
    public static Frames plain() {
        return new Frames(null, null);
    }

    /** Queues a frame. The payload must not change afterwards. */
    public void add(byte[] payload) {
        if (payload.length > LARGEST) {
            throw tooLarge(payload.length);
        }
        unsent.add(Slice.of(Ints.toByteArray(payload.length)));
        for (int at = 0; at < payload.length; at += Cryptography.LARGEST_PIECE) {
            unsent.add(new Slice(payload, at, Math.min(Cryptography.LARGEST_PIECE, payload.length - at)));
        }
    }

    /** All of one frame, for a writer that waits for its stream. */
    public byte[] whole(byte[] payload) {
        add(payload);
        List<byte[]> writes = new ArrayList<>();
        while (hasUnsent()) {
            writes.add(nextWrite());
        }
        return Bytes.concat(writes.toArray(new byte[0][]));
    }

    public boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** The next bytes for the stream. */
    public byte[] nextWrite() {
        List<Slice> pieces = new ArrayList<>();
        int size = 0;
        while (size < WRITE_BYTES && hasUnsent()) {
            pieces.add(unsent.remove());
            size += pieces.getLast().length() + tagBytes;
        }
        byte[] bytes = new byte[size];
        int at = 0;
        for (Slice piece : pieces) {
            if (sending == null) {
                System.arraycopy(piece.array(), piece.offset(), bytes, at, piece.length());
            } else {
                sending.encrypt(NOTHING, piece, new Slice(bytes, at, piece.length() + tagBytes));
            }
            at += piece.length() + tagBytes;
        }
        return bytes;
    }

    /** Takes what has arrived of the next frame, and returns its payload once that is whole. */
    public byte @Nullable [] unwrap(ByteQueue arrived) {
        if (expected < 0 && !takeLength(arrived)) {
            return null;
        }
        while (filled < expected) {
            int length = Math.min(Cryptography.LARGEST_PIECE, expected - filled);
            if (filled + length > arriving.length) {
                arriving = Arrays.copyOf(arriving, expected);
            }
            if (!takePiece(arrived, new Slice(arriving, filled, length))) {
                return null;
            }
            filled += length;
        }
        byte[] payload = arriving;
        arriving = NOTHING;
        expected = -1;
        return payload;
    }

    private boolean takeLength(ByteQueue arrived) {
        byte[] header = new byte[Integer.BYTES];
        if (!takePiece(arrived, Slice.of(header))) {
            return false;
        }
        int length = Ints.fromByteArray(header);
        if (length < 0 || length > LARGEST) {
            throw tooLarge(Integer.toUnsignedLong(length));
        }
        expected = length;
        arriving = new byte[Math.min(length, FIRST_ROOM)];
        filled = 0;
        return true;
    }

    private boolean takePiece(ByteQueue arrived, Slice into) {
        if (arrived.size() < into.length() + tagBytes) {
            return false;
        }
        Slice piece = arrived.lend(into.length() + tagBytes);
        if (receiving == null) {
            System.arraycopy(piece.array(), piece.offset(), into.array(), into.offset(), into.length());
        } else if (!receiving.decrypt(NOTHING, piece, into)) {
            throw LaunchException.system("a control message was altered on its way");
        }
        return true;
    }

    private static LaunchException tooLarge(long length) {
        return LaunchException.system("a control message of " + length + " bytes is over the limit of 512 MiB");
    }
}
