package jlaunch.platform.linux;

import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;

/** This process and its machine. */
public final class Self {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int SYS_GETRANDOM = Native.X86_64 ? 318 : 278;
    private static final int PATH_MAX = 4096;

    private Self() {}

    public static int pid() {
        return Libc.getpid.call();
    }

    public static int uid() {
        return (int) Libc.getuid.pointer();
    }

    public static int gid() {
        return (int) Libc.getgid.pointer();
    }

    /** Whether this process has a terminal and is in its foreground job. */
    public static boolean isInForeground() {
        int terminal = Fd.open("/dev/tty", Fd.O_RDONLY | Fd.O_NONBLOCK);
        boolean foreground = terminal >= 0 && !Fd.isBackgroundTerminal(terminal);
        Fd.close(terminal);
        return foreground;
    }

    public static String hostName() {
        NativeBuffer name = NativeBuffer.scratch(256);
        Libc.gethostname.require(name.address(), 256);
        return Native.stringAt(name.address());
    }

    public static String directory() {
        long path = Libc.getcwd.pointer(NativeBuffer.scratch(PATH_MAX).address(), PATH_MAX);
        if (path == 0) {
            throw LaunchException.input("the current directory cannot be used: " + Errno.text(Native.errno()));
        }
        return Native.stringAt(path);
    }

    /** Tells containers on one kernel apart. */
    public static String networkNamespace() {
        NativeBuffer buffer = NativeBuffer.scratch("/proc/self/ns/net");
        int length = Libc.readlink.call(buffer.address(), buffer.address() + 64, 64);
        return ByteText.decode(buffer.get(64, Math.max(0, length)));
    }

    /** Makes a new directory that only this user can enter. Returns 0, or minus errno. */
    public static int makePrivateDirectory(String path) {
        return Libc.mkdir.call(NativeBuffer.scratch(path).address(), 0700);
    }

    /** Sets the umask and returns the one before. */
    public static int umask(int mask) {
        return Libc.umask.call(mask);
    }

    /** Bytes from the kernel's generator, fit for keys. */
    public static byte[] randomBytes(int count) {
        NativeBuffer bytes = NativeBuffer.scratch(count);
        Libc.syscall.require(SYS_GETRANDOM, bytes.address(), count, 0);
        return bytes.get(0, count);
    }

    /** From now on, descendants that lose their parent become this process's children. */
    public static void adoptOrphans() {
        Libc.prctl.call(PR_SET_CHILD_SUBREAPER, 1);
    }

    /** Ends the process at once. The JVM's own exit first waits for threads that are in native calls. */
    public static void exit(int status) {
        Libc._exit.call(status);
    }
}
