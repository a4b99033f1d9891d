package jlaunch.proxy.fabric;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.io.File;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import jlaunch.api.Words;
import jlaunch.control.protocol.FabricReport.DeviceFile;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Proc;

/**
 * The machine as the probe sees it: the real one, or a copy of its files under a directory. A copy may hold what no
 * file tells on a real machine: {@code ip-addr}, the output of {@code ip -o -4 addr}, and {@code proc/self/limits}.
 */
final class Sysroot {
    private static final int CAP_IPC_LOCK = 14;

    private final String root;

    Sysroot(String root) {
        this.root = root;
    }

    /** A directory's entries in order; none if it is missing. */
    List<String> list(String directory) {
        String[] names = new File(root + directory).list();
        if (names == null) {
            return List.of();
        }
        Arrays.sort(names);
        return Arrays.asList(names);
    }

    boolean exists(String path) {
        return new File(root + path).exists();
    }

    /** A file's text, stripped; empty if it cannot be read. */
    String text(String path) {
        return Proc.text(root + path).strip();
    }

    /** A file's number, or its leading number as in "4: ACTIVE"; -1 if there is none. */
    int number(String path) {
        String text = text(path);
        int colon = text.indexOf(':');
        Integer value = text.startsWith("0x")
                ? Ints.tryParse(text.substring(2), 16)
                : Ints.tryParse(colon < 0 ? text : text.substring(0, colon));
        return value == null ? -1 : value;
    }

    /** The last part of a symbolic link's target; empty if it is no link. */
    String linkName(String path) {
        try {
            return String.valueOf(
                    Files.readSymbolicLink(new File(root + path).toPath()).getFileName());
        } catch (IOException | InvalidPathException e) {
            return "";
        }
    }

    /** Really opens the file, since a cgroup can deny what its mode allows. That takes no hardware context. */
    DeviceFile open(String path) {
        int fd = Fd.open(root + path, Fd.O_RDWR | Fd.O_NONBLOCK);
        if (fd >= 0) {
            Fd.close(fd);
        }
        return new DeviceFile(path, Math.max(0, -fd));
    }

    /** An interface's first IPv4 address; empty if it has none. */
    String address(String netdev) {
        if (!root.isEmpty()) {
            for (String line : text("/ip-addr").lines().toList()) {
                List<String> words = Words.of(line.replace('/', ' '));
                if (words.size() > 3
                        && words.get(1).equals(netdev)
                        && words.get(2).equals("inet")) {
                    return words.get(3);
                }
            }
            return "";
        }
        try {
            NetworkInterface found = NetworkInterface.getByName(netdev);
            for (InetAddress address :
                    found == null ? List.<InetAddress>of() : Collections.list(found.getInetAddresses())) {
                if (address instanceof Inet4Address) {
                    return address.getHostAddress();
                }
            }
            return "";
        } catch (SocketException e) {
            return "";
        }
    }

    long memlock(boolean hard) {
        List<String> copied = root.isEmpty() ? List.of() : field("/proc/self/limits", "Max locked memory");
        if (copied.size() < 2) {
            return hard ? Limit.MEMLOCK.hard() : Limit.MEMLOCK.soft();
        }
        Long bytes = Longs.tryParse(copied.get(hard ? 1 : 0));
        return bytes == null ? Limit.UNLIMITED : bytes;
    }

    /** Whether the kernel ignores this process's locked-memory limit, as is usual in RDMA containers. */
    boolean mayLockAnyAmount() {
        List<String> mask = field("/proc/self/status", "CapEff:");
        Long capabilities = mask.isEmpty() ? null : Longs.tryParse(mask.getFirst(), 16);
        return capabilities != null && (capabilities >> CAP_IPC_LOCK & 1) == 1;
    }

    private List<String> field(String path, String label) {
        for (String line : text(path).lines().toList()) {
            if (line.startsWith(label)) {
                return Words.of(line.substring(label.length()));
            }
        }
        return List.of();
    }
}
