package jlaunch.proxy.pmix;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.proxy.pmix.link.PmixProc;

/**
 * A PMIx client's first message, which has had one form since version 2.1: a header with the length; then the name of
 * a security module, a credential behind its length, a byte for the kind of client, and the client's name.
 */
final class Greeting {
    static final int HEADER = 16;

    private static final int LENGTH_OFFSET = 8;

    /** libpmix's own limit. */
    private static final int LONGEST = 128 << 10;

    /** Any other kind, such as a tool, gives its user and group before its name. */
    private static final byte PLAIN_CLIENT = 0;

    private Greeting() {}

    /** The length of the whole greeting that starts with this header; -1 if none does. */
    static int length(byte[] header) {
        int body = ByteBuffer.wrap(header).order(ByteOrder.nativeOrder()).getInt(LENGTH_OFFSET);
        return body > 0 && body <= LONGEST ? HEADER + body : -1;
    }

    /** Who the client says it is. */
    static Optional<PmixProc> caller(byte[] greeting) {
        try {
            ByteBuffer in = ByteBuffer.wrap(greeting).position(HEADER);
            string(in);
            int credential = in.getInt();
            if (credential < 0 || credential > in.remaining()) {
                return Optional.empty();
            }
            if (in.position(in.position() + credential).get() != PLAIN_CLIENT) {
                in.getLong();
            }
            return Optional.of(new PmixProc(string(in), in.getInt()));
        } catch (BufferUnderflowException e) {
            return Optional.empty();
        }
    }

    private static String string(ByteBuffer in) {
        int start = in.position();
        while (in.get() != 0) {}
        return ByteText.decode(in.array(), start, in.position() - start - 1);
    }
}
