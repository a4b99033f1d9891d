package jlaunch.platform.linux;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import jlaunch.api.ByteText;

/**
 * Calls C functions by address. Every call shares one signature, eight integer or pointer arguments and one result,
 * because linking a signature costs more than a whole launch's calls. On x86-64 and aarch64 Linux surplus arguments are
 * harmless, and variadic integers travel like fixed ones.
 */
public final class Native {
    static final boolean X86_64 = "amd64".equals(System.getProperty("os.arch"));
    static final int ARGUMENTS = 8;
    static final Linkage LINKAGE = Linkage.fastest();

    private static final MethodHandle CALL = LINKAGE.downcall();
    private static final long DLSYM = LINKAGE.dlsym();
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_GLOBAL = 0x100;
    /** A thread's errno, and from {@link #SYMBOL} on the name that it looks up. */
    private static final ThreadLocal<NativeBuffer> OWN = ThreadLocal.withInitial(() -> new NativeBuffer(256));

    private static final int SYMBOL = 8;

    private Native() {}

    /** Calls a function. For one that returns an {@code int}, only the low half of the result counts. */
    public static long call(long function, long... arguments) {
        int n = arguments.length;
        try {
            return (long) CALL.invokeExact(
                    function,
                    OWN.get().address(),
                    n > 0 ? arguments[0] : 0L,
                    n > 1 ? arguments[1] : 0L,
                    n > 2 ? arguments[2] : 0L,
                    n > 3 ? arguments[3] : 0L,
                    n > 4 ? arguments[4] : 0L,
                    n > 5 ? arguments[5] : 0L,
                    n > 6 ? arguments[6] : 0L,
                    n > 7 ? arguments[7] : 0L);
        } catch (Throwable e) {
            throw new IllegalStateException("a native call failed", e);
        }
    }

    /** The {@code errno} after this thread's last call. */
    public static int errno() {
        return OWN.get().bytes().getInt(0);
    }

    /** Loads a shared library; returns its handle, or 0. */
    public static long open(String library) {
        return open(library, RTLD_LAZY | RTLD_GLOBAL);
    }

    /** As {@link #open}, but no library that is loaded later sees its symbols. */
    public static long openPrivately(String library) {
        return open(library, RTLD_LAZY);
    }

    private static long open(String library, int flags) {
        // Looking these up later would clear the error, or free its text.
        Libc.dlerror.address();
        Libc.strlen.address();
        Libc.memcpy.address();
        return Libc.dlopen.pointer(NativeBuffer.scratch(library).address(), flags);
    }

    /** Why this thread's last {@link #open} failed. */
    public static String lastOpenError() {
        return stringAt(Libc.dlerror.pointer());
    }

    /** The address of a symbol in a library, or in the whole process for handle 0; 0 if there is none. */
    public static long symbol(long library, String name) {
        // Not the scratch buffer: the call that needs the symbol may have its arguments there already.
        NativeBuffer own = OWN.get();
        own.putString(SYMBOL, name);
        return call(DLSYM, library, own.address() + SYMBOL);
    }

    /** Copies bytes out of memory that C owns. */
    public static byte[] bytesAt(long address, int length) {
        NativeBuffer copy = NativeBuffer.scratch(length);
        Libc.memcpy.pointer(copy.address(), address, length);
        return copy.get(0, length);
    }

    /** The NUL-terminated string at an address; empty for a null pointer. */
    public static String stringAt(long address) {
        return address == 0 ? "" : ByteText.decode(bytesAt(address, Libc.strlen.call(address)));
    }

    static long addressOf(ByteBuffer direct) {
        return LINKAGE.addressOf(direct);
    }
}
