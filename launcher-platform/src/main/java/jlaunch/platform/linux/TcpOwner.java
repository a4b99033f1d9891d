package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Who holds the other end of a TCP connection over IPv4 within this machine, as the kernel's {@code sock_diag} says. */
public enum TcpOwner {
    THIS_USER,
    /** Another user; or nobody, because that end is closed. */
    OTHER,
    /** The kernel cannot say: it was built without {@code sock_diag}, or a sandbox keeps it from this process. */
    UNKNOWN;

    private static final int AF_INET = 2;
    private static final int AF_NETLINK = 16;
    private static final int SOCK_DGRAM = 2;
    private static final int NETLINK_SOCK_DIAG = 4;
    private static final short SOCK_DIAG_BY_FAMILY = 20;
    private static final short NLM_F_REQUEST = 1;
    private static final byte TCP = 6;
    private static final byte ESTABLISHED = 1;

    // An nlmsghdr of 16 bytes, then an inet_diag_req_v2 or, in the answer, an inet_diag_msg.
    private static final int REQUEST_SIZE = 72;
    private static final int ANSWER_STATE = 17;
    private static final int ANSWER_UID = 80;
    private static final int ANSWER_SIZE = 88;

    private static final long NOBODY = -1;

    /** One look-up by address, whose cost does not grow with the machine's connections. */
    public static TcpOwner ofPeer(int connection) {
        byte[] here = address(Libc.getsockname, connection);
        byte[] there = address(Libc.getpeername, connection);
        if (here.length == 0 || there.length == 0) {
            return OTHER;
        }
        int kernel = Libc.socket.call(AF_NETLINK, SOCK_DGRAM | Fd.O_CLOEXEC | Fd.O_NONBLOCK, NETLINK_SOCK_DIAG);
        if (kernel < 0) {
            return UNKNOWN;
        }
        try {
            long owner = owner(kernel, there, here);
            if (owner != NOBODY) {
                return (int) owner == Self.uid() ? THIS_USER : OTHER;
            }
            // "No such socket" and "no such service" are one error, so ask about a socket that does exist.
            return answer(kernel, here, there).capacity() > 0 ? OTHER : UNKNOWN;
        } finally {
            Fd.close(kernel);
        }
    }

    /** A socket that is closing belongs to nobody, and a listener on the same port is not the one meant. */
    private static long owner(int kernel, byte[] local, byte[] remote) {
        ByteBuffer answer = answer(kernel, local, remote);
        return answer.capacity() > 0 && answer.get(ANSWER_STATE) == ESTABLISHED
                ? Integer.toUnsignedLong(answer.getInt(ANSWER_UID))
                : NOBODY;
    }

    /** Empty for an error. The kernel answers within the call that asks. */
    private static ByteBuffer answer(int kernel, byte[] local, byte[] remote) {
        ByteBuffer request = NativeArena.struct(REQUEST_SIZE)
                .putInt(0, REQUEST_SIZE)
                .putShort(4, SOCK_DIAG_BY_FAMILY)
                .putShort(6, NLM_F_REQUEST)
                .put(16, (byte) AF_INET)
                .put(17, TCP)
                .putInt(20, -1) // In any state.
                .put(24, local, 2, 2)
                .put(26, remote, 2, 2)
                .put(28, local, 4, 4)
                .put(44, remote, 4, 4)
                .putLong(64, -1); // With any cookie.
        ByteBuffer answer = NativeArena.struct(1024);
        boolean answered = Fd.write(kernel, request.array(), 0, REQUEST_SIZE) == REQUEST_SIZE
                && Fd.read(kernel, answer.array()) >= ANSWER_SIZE
                && answer.getShort(4) == SOCK_DIAG_BY_FAMILY;
        return answered ? answer : NativeArena.struct(0);
    }

    /** The start of a {@code sockaddr_in}: family, port and address. Empty if the socket has none. */
    private static byte[] address(Libc function, int fd) {
        NativeBuffer address = NativeBuffer.scratch(132);
        address.bytes().putInt(128, 128);
        boolean known = function.call(fd, address.address(), address.address() + 128) == 0;
        return Arrays.copyOf(address.get(0, 8), known && address.bytes().getShort(0) == AF_INET ? 8 : 0);
    }
}
