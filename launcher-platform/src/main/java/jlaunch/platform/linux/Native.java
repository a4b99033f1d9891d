package jlaunch.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import jlaunch.api.ByteText;

/**
 * Calls C functions by address. Every call shares one signature, six integer or pointer arguments and one result,
 * because linking a signature costs more than a whole launch's calls. On x86-64 and aarch64 Linux surplus arguments are
 * harmless, and variadic integers travel like fixed ones.
 */
public final class Native {
    static final boolean X86_64 = "amd64".equals(System.getProperty("os.arch"));

    static final boolean DIRECT =
            X86_64 && Object.class.getModule().isExported("jdk.internal.foreign.abi", Native.class.getModule());

    /** Takes the function, where to store errno, and the six arguments. */
    private static final MethodHandle CALL = DIRECT ? DirectLinker.link() : Portable.link();

    private static final long DLSYM = DIRECT ? DirectLinker.dlsym() : Portable.dlsym();
    private static final int RTLD_LAZY_GLOBAL = 0x101;
    private static final ThreadLocal<NativeBuffer> ERRNO = ThreadLocal.withInitial(() -> new NativeBuffer(8));

    private Native() {}

    /** Calls a function. For one that returns an {@code int}, only the low half of the result counts. */
    public static long call(long function, long... arguments) {
        int n = arguments.length;
        try {
            return (long) CALL.invokeExact(
                    function,
                    ERRNO.get().address(),
                    n > 0 ? arguments[0] : 0L,
                    n > 1 ? arguments[1] : 0L,
                    n > 2 ? arguments[2] : 0L,
                    n > 3 ? arguments[3] : 0L,
                    n > 4 ? arguments[4] : 0L,
                    n > 5 ? arguments[5] : 0L);
        } catch (Throwable e) {
            throw new IllegalStateException("a native call failed", e);
        }
    }

    /** The {@code errno} after this thread's last call. */
    static int errno() {
        return ERRNO.get().bytes().getInt(0);
    }

    /** Loads a shared library; returns its handle, or 0. */
    public static long open(String library) {
        Libc.dlerror.address(); // Looking it up later would clear the error.
        return Libc.dlopen.pointer(NativeBuffer.scratch(library).address(), RTLD_LAZY_GLOBAL);
    }

    /** Why this thread's last {@link #open} failed. */
    public static String lastOpenError() {
        return stringAt(Libc.dlerror.pointer());
    }

    /** The address of a symbol in a library, or in the whole process for handle 0; 0 if there is none. */
    public static long symbol(long library, String name) {
        // Not the scratch buffer: the call that needs the symbol may have its arguments there already.
        NativeBuffer text = new NativeBuffer(name.length() + 1);
        text.putString(0, name);
        try {
            return call(DLSYM, library, text.address());
        } finally {
            Reference.reachabilityFence(text);
        }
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
        return DIRECT ? DirectLinker.addressOf(direct) : Portable.addressOf(direct);
    }

    /** The same through the public linker: on aarch64, and in a JVM other than the distribution's. */
    private static final class Portable {
        static MethodHandle link() {
            MethodHandle call = Linker.nativeLinker()
                    .downcallHandle(
                            FunctionDescriptor.of(
                                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                            Linker.Option.captureCallState("errno"));
            try {
                MethodHandle segment = MethodHandles.lookup()
                        .findStatic(Portable.class, "segment", MethodType.methodType(MemorySegment.class, long.class));
                return MethodHandles.filterArguments(call, 0, segment, segment);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }

        @SuppressWarnings("UnusedMethod") // Looked up by name above.
        static MemorySegment segment(long address) {
            return MemorySegment.ofAddress(address).reinterpret(8);
        }

        static long dlsym() {
            return Linker.nativeLinker().defaultLookup().findOrThrow("dlsym").address();
        }

        static long addressOf(ByteBuffer direct) {
            return MemorySegment.ofBuffer(direct).address();
        }
    }
}
