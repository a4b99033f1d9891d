package jlaunch.platform.linux;

import com.google.common.primitives.Shorts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import jlaunch.api.ByteText;

/** Non-blocking stream sockets. Addresses are raw: 4 or 16 bytes. A negative result is minus errno. */
public final class Sockets {
    private static final int AF_UNIX = 1;
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int STREAM = 1 | Fd.O_CLOEXEC;
    private static final int SOL_SOCKET = 1;
    private static final int SO_REUSEADDR = 2;
    private static final int SO_ERROR = 4;
    private static final int SO_KEEPALIVE = 9;
    private static final int SO_PEERCRED = 17;
    private static final int SO_ACCEPTCONN = 30;
    private static final int TCP = 6;
    private static final int TCP_NODELAY = 1;
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_INFO = 11;
    private static final int TCP_QUICKACK = 12;
    private static final int TCP_MD5SIG_EXT = 32;
    private static final byte TCP_MD5SIG_FLAG_PREFIX = 1;
    private static final int IPV6 = 41;
    private static final int IPV6_V6ONLY = 26;
    private static final int BACKLOG = 65535;
    private static final int SCM_RIGHTS = 1;
    private static final int MSG_CMSG_CLOEXEC = 0x40000000;
    private static final int KEEPALIVE_PROBES = 4;

    private Sockets() {}

    /** A connected pair of local sockets; ours does not block. */
    public static Fd.Pair pair() {
        NativeBuffer ends = NativeBuffer.scratch(8);
        Libc.socketpair.require(AF_UNIX, STREAM, 0, ends.address());
        return Fd.pair(ends, 0);
    }

    /** Listens on an address, all zeros for any, and a port, 0 for any. The IPv6 wildcard takes IPv4 too. */
    public static int listen(byte[] address, int port) {
        int fd = open(family(address));
        if (fd >= 0 && address.length == 16) {
            set(fd, IPV6, IPV6_V6ONLY, 0);
        }
        if (fd >= 0 && port != 0) { // The last launch's connections would hold the port for another minute.
            set(fd, SOL_SOCKET, SO_REUSEADDR, 1);
        }
        return listen(fd, inet(address, port));
    }

    /** Listens on a name in the abstract namespace, which leaves no file. Check {@link #peerUid} on each connection. */
    public static int listenLocal(String name) {
        return listen(open(AF_UNIX), local(name));
    }

    private static int listen(int fd, byte[] address) {
        int bound = apply(Libc.bind, fd, address);
        return bound < 0 ? bound : closeOnError(fd, Libc.listen.call(fd, BACKLOG));
    }

    /** Starts to connect. The socket turns writable when that ends, and {@link #error} tells how. */
    public static int connect(byte[] address, int port) {
        return apply(Libc.connect, open(family(address)), inet(address, port));
    }

    public static int connectLocal(String name) {
        return apply(Libc.connect, open(AF_UNIX), local(name));
    }

    /** As {@link #connect} to an IPv4 address whose listener may {@link #requireKey}. */
    public static int connectWithKey(byte[] address, int port, byte[] key) {
        int fd = open(AF_INET);
        requireKey(fd, key);
        return apply(Libc.connect, fd, inet(address, port));
    }

    public static int accept(int listener) {
        return Libc.accept4.call(listener, 0, 0, Fd.O_CLOEXEC | Fd.O_NONBLOCK);
    }

    /** The errno of a connection attempt; 0 if it succeeded. */
    public static int error(int fd) {
        return option(fd, SOL_SOCKET, SO_ERROR, 4).getInt(0);
    }

    public static boolean isListening(int fd) {
        return option(fd, SOL_SOCKET, SO_ACCEPTCONN, 4).getInt(0) == 1;
    }

    public static int localPort(int fd) {
        return port(Libc.getsockname, fd);
    }

    /** The user at the other end of a local socket. */
    public static int peerUid(int fd) {
        return option(fd, SOL_SOCKET, SO_PEERCRED, 12).getInt(4);
    }

    public static void acknowledgeNow(int fd) {
        set(fd, TCP, TCP_QUICKACK, 1);
    }

    public static void sendAtOnce(int fd) {
        set(fd, TCP, TCP_NODELAY, 1);
    }

    /**
     * Has the kernel fail an idle connection whose peer is silent for about this long. The peer's kernel answers for it,
     * so a stopped or starved process is not taken for a dead one.
     */
    public static void keepAlive(int fd, int seconds) {
        int interval = Math.max(1, seconds / (KEEPALIVE_PROBES + 2));
        set(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
        set(fd, TCP, TCP_KEEPIDLE, Math.max(1, seconds - KEEPALIVE_PROBES * interval));
        set(fd, TCP, TCP_KEEPINTVL, interval);
        set(fd, TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
    }

    /**
     * For how many milliseconds the peer's kernel has left repeated sends unanswered; 0 if it answers; -1 if nothing
     * waits to be sent or acknowledged, which is when keep-alive takes over.
     */
    public static int unansweredMillis(int fd) {
        ByteBuffer info = option(fd, TCP, TCP_INFO, 148); // struct tcp_info, up to tcpi_notsent_bytes.
        int repeats = Math.max(info.get(2), info.get(3)); // tcpi_retransmits, tcpi_probes
        if (info.getInt(24) == 0 && info.getInt(144) == 0) { // tcpi_unacked, tcpi_notsent_bytes
            return -1;
        }
        return repeats >= 2 ? info.getInt(56) : 0; // tcpi_last_ack_recv
    }

    /**
     * Makes an IPv4 socket sign its segments with a key and drop those that are not signed with it (RFC 2385). A kernel
     * built without that, or in FIPS mode, leaves the socket as it was.
     */
    public static void requireKey(int fd, byte[] key) {
        ByteBuffer option = NativeArena.struct(216); // struct tcp_md5sig, for the prefix 0.0.0.0/0.
        option.putShort(0, (short) AF_INET)
                .put(128, TCP_MD5SIG_FLAG_PREFIX)
                .putShort(130, (short) key.length)
                .put(136, key);
        Libc.setsockopt.call(
                fd, TCP, TCP_MD5SIG_EXT, NativeBuffer.scratch(option.array()).address(), option.capacity());
    }

    /** Sends one byte that carries a descriptor. */
    public static int sendDescriptor(int socket, int fd) {
        NativeBuffer message = descriptorMessage();
        message.bytes().putLong(80, 20).putInt(88, SOL_SOCKET).putInt(92, SCM_RIGHTS);
        message.bytes().putInt(96, fd);
        return Libc.sendmsg.call(socket, message.address(), 0);
    }

    /** Receives what {@link #sendDescriptor} sent. */
    public static int receiveDescriptor(int socket) {
        NativeBuffer message = descriptorMessage();
        int count = Libc.recvmsg.call(socket, message.address(), MSG_CMSG_CLOEXEC);
        boolean carried = count == 1 && message.bytes().getInt(92) == SCM_RIGHTS;
        return carried ? message.bytes().getInt(96) : count < 0 ? count : -Errno.EPIPE;
    }

    /** A {@code msghdr} at 0, its {@code iovec} at 56, the byte at 72 and a {@code cmsghdr} at 80. */
    private static NativeBuffer descriptorMessage() {
        NativeBuffer message = NativeBuffer.scratch(new byte[104]);
        long base = message.address();
        message.bytes().putLong(16, base + 56).putLong(24, 1);
        message.bytes().putLong(32, base + 80).putLong(40, 24);
        message.bytes().putLong(56, base + 72).putLong(64, 1);
        return message;
    }

    private static int open(int family) {
        return Libc.socket.call(family, STREAM | Fd.O_NONBLOCK, 0);
    }

    private static int family(byte[] address) {
        return address.length == 4 ? AF_INET : AF_INET6;
    }

    private static byte[] inet(byte[] address, int port) {
        ByteBuffer sockaddr = ByteBuffer.allocate(28).order(ByteOrder.nativeOrder());
        sockaddr.putShort((short) family(address)).put(Shorts.toByteArray((short) port));
        return sockaddr.put(address.length == 4 ? 4 : 8, address).array();
    }

    private static byte[] local(String name) {
        byte[] text = ByteText.encode(name);
        ByteBuffer sockaddr = ByteBuffer.allocate(3 + text.length).order(ByteOrder.nativeOrder());
        return sockaddr.putShort((short) AF_UNIX).put(3, text).array();
    }

    private static int apply(Libc function, int fd, byte[] address) {
        if (fd < 0) {
            return fd;
        }
        int result = function.call(fd, NativeBuffer.scratch(address).address(), address.length);
        return closeOnError(fd, result == -Errno.EINPROGRESS ? 0 : result);
    }

    private static int closeOnError(int fd, int result) {
        if (result < 0) {
            Fd.close(fd);
            return result;
        }
        return fd;
    }

    private static int port(Libc function, int fd) {
        NativeBuffer address = NativeBuffer.scratch(132);
        address.bytes().putInt(128, 128);
        int result = function.call(fd, address.address(), address.address() + 128);
        return result < 0 ? result : Short.toUnsignedInt(Shorts.fromByteArray(address.get(2, 2)));
    }

    private static void set(int fd, int level, int name, int value) {
        NativeBuffer option = NativeBuffer.scratch(4);
        option.bytes().putInt(0, value);
        Libc.setsockopt.call(fd, level, name, option.address(), 4);
    }

    /** All ones if the option cannot be read. */
    private static ByteBuffer option(int fd, int level, int name, int size) {
        byte[] unread = new byte[size + 4];
        Arrays.fill(unread, (byte) -1);
        NativeBuffer option = NativeBuffer.scratch(unread);
        option.bytes().putInt(size, size);
        Libc.getsockopt.call(fd, level, name, option.address(), option.address() + size);
        return option.bytes();
    }
}
