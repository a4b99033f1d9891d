package jlaunch.control.wire;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.List;
import jlaunch.api.LaunchException;
import org.jspecify.annotations.Nullable;

/**
 * Frames on a byte stream: a length, the payload, and a signature over the payload and the frame's number, so that a
 * frame cannot be forged, dropped, repeated or moved. No I/O.
 */
public final class Frames {
    /** Room for the addresses of a million ranks. */
    public static final int LARGEST = 512 << 20;

    private final @Nullable Secret sending;
    private final @Nullable Secret receiving;
    private long sent;
    private long received;

    private Frames(@Nullable Secret sending, @Nullable Secret receiving) {
        this.sending = sending;
        this.receiving = receiving;
    }

    static Frames signed(Secret sending, Secret receiving) {
        return new Frames(sending, receiving);
    }

    /** For a local socket, where the kernel vouches for the peer. */
    public static Frames unsigned() {
        return new Frames(null, null);
    }

    /** The pieces to write for one frame. */
    public List<byte[]> wrap(byte[] payload) {
        if (payload.length > LARGEST) {
            throw tooLarge(payload.length);
        }
        long signature = sending == null ? 0 : sending.sign(sent++, payload);
        return List.of(Ints.toByteArray(payload.length), payload, Longs.toByteArray(signature));
    }

    /** Takes the next frame's payload, if all of it has arrived. */
    public byte @Nullable [] unwrap(ByteQueue arrived) {
        if (arrived.size() < Integer.BYTES) {
            return null;
        }
        int length = Ints.fromByteArray(arrived.peek(Integer.BYTES));
        if (length < 0 || length > LARGEST) {
            throw tooLarge(Integer.toUnsignedLong(length));
        }
        if (arrived.size() < Integer.BYTES + length + Long.BYTES) {
            return null;
        }
        arrived.skip(Integer.BYTES);
        byte[] payload = arrived.take(length);
        long signature = Longs.fromByteArray(arrived.take(Long.BYTES));
        if (receiving != null && signature != receiving.sign(received++, payload)) {
            throw LaunchException.system("a control message was altered on its way");
        }
        return payload;
    }

    private static LaunchException tooLarge(long length) {
        return LaunchException.system("a control message of " + length + " bytes is over the limit of 512 MiB");
    }
}
