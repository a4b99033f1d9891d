package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * An IPv4 address of a network interface.
 *
 * @param prefix how many of its leading bits name the subnet
 * @param hasCarrier whether the interface's link is up too
 */
public record InterfaceAddress(String name, int address, int prefix, boolean hasCarrier) {
    private static final int AF_INET = 2;
    private static final int IFF_UP = 1;
    private static final int IFF_LOOPBACK = 8;
    private static final int IFF_RUNNING = 0x40;

    // Offsets in struct ifaddrs.
    private static final int NAME = 8;
    private static final int FLAGS = 16;
    private static final int ADDRESS = 24;
    private static final int NETMASK = 32;

    /** Those of this machine's interfaces that are up, but for loopback, in the kernel's order. */
    public static List<InterfaceAddress> all() {
        NativeBuffer out = NativeBuffer.scratch(8);
        long first = Libc.getifaddrs.call(out.address()) < 0 ? 0 : out.bytes().getLong(0);
        List<InterfaceAddress> found = new ArrayList<>();
        for (long next = first; next != 0; ) {
            ByteBuffer entry = NativeArena.structAt(next, NETMASK + 8);
            int flags = entry.getInt(FLAGS);
            long address = entry.getLong(ADDRESS);
            if ((flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP
                    && address != 0
                    && NativeArena.structAt(address, 2).getShort(0) == AF_INET) {
                found.add(new InterfaceAddress(
                        Native.stringAt(entry.getLong(NAME)),
                        inet(address),
                        Integer.bitCount(inet(entry.getLong(NETMASK))),
                        (flags & IFF_RUNNING) != 0));
            }
            next = entry.getLong(0);
        }
        Libc.freeifaddrs.pointer(first);
        return found;
    }

    /** "10.0.2.15". */
    public static String text(int address) {
        return (address >>> 24) + "." + (address >> 16 & 0xFF) + "." + (address >> 8 & 0xFF) + "." + (address & 0xFF);
    }

    public String text() {
        return text(address);
    }

    /** The interface itself, where the name is a label such as "eth0:1". */
    public String device() {
        return name.contains(":") ? name.substring(0, name.indexOf(':')) : name;
    }

    /** The first address of its subnet. */
    public int subnet() {
        return address & (int) (-1L << (32 - prefix));
    }

    private static int inet(long sockaddr) {
        return NativeArena.structAt(sockaddr, 8).order(ByteOrder.BIG_ENDIAN).getInt(4);
    }
}
