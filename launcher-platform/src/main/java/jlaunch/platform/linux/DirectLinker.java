package jlaunch.platform.linux;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks the JVM for the stubs that the FFM linker would make, without the linker. The linker generates some thirty
 * adapter classes that an AOT cache cannot hold, which doubles the time of a small launch; all-{@code long} arguments
 * need none of them. This leans on the JDK's internals, and names them only by reflection: with a JDK that has changed
 * them jlaunch still builds, the constructor throws, and the {@link PublicLinker} takes over.
 */
final class DirectLinker implements Linkage {
    private static final String ABI = "jdk.internal.foreign.abi";

    /** The JVM's bit for "capture errno". */
    private static final int ERRNO = 1 << 2;

    private static final int STACK_ALIGNMENT = 16;

    /** In the order of their numbers in machine code. Reading the JDK's constants for them would take a millisecond. */
    private static final List<String> REGISTERS =
            List.of("rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11");

    private final Class<?> architecture = Class.forName(ABI + ".x64.X86_64Architecture");
    private final Class<?> storage = Class.forName(ABI + ".VMStorage");
    private final Method register = architecture.getDeclaredMethod("integerRegister", int.class, String.class);
    private final Class<?> secrets = Class.forName("jdk.internal.access.SharedSecrets");
    private final Object[] result = registers("rax");
    private final Object[] arguments = arguments();
    private final Object systemV = systemV();
    private final MethodHandle downcall = link();
    private final long dlsym = findDlsym();
    private final Object nio = call(secrets, "getJavaNioAccess", null);
    private final Method bufferAddress =
            Class.forName("jdk.internal.access.JavaNioAccess").getMethod("getBufferAddress", Buffer.class);

    DirectLinker() throws ReflectiveOperationException {}

    /** Only the runtime that jlaunch ships opens its internals, and only x86-64 is written for. */
    static boolean isAllowed() {
        return Native.X86_64 && Object.class.getModule().isOpen(ABI, DirectLinker.class.getModule());
    }

    @Override
    public MethodHandle downcall() {
        return downcall;
    }

    @Override
    public long dlsym() {
        return dlsym;
    }

    @Override
    public long upcall(MethodHandle target) {
        try {
            Constructor<?> constructor = Class.forName(ABI + ".UpcallLinker$CallRegs")
                    .getDeclaredConstructor(arguments.getClass(), result.getClass());
            constructor.setAccessible(true);
            Object convention = constructor.newInstance(
                    Arrays.copyOf(arguments, target.type().parameterCount()),
                    target.type().returnType() == void.class ? registers() : result);
            return (long) call(
                    Class.forName(ABI + ".UpcallLinker"),
                    "makeUpcallStub",
                    null,
                    target,
                    systemV,
                    convention,
                    false,
                    0L);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return new PublicLinker().upcall(target);
        }
    }

    @Override
    public long addressOf(ByteBuffer direct) {
        try {
            return (long) bufferAddress.invoke(nio, direct);
        } catch (ReflectiveOperationException e) {
            return new PublicLinker().addressOf(direct);
        }
    }

    /** Six in registers, and two on the stack. */
    private Object[] arguments() throws ReflectiveOperationException {
        Object[] all = Arrays.copyOf(registers("rdi", "rsi", "rdx", "rcx", "r8", "r9"), Native.ARGUMENTS);
        all[6] = call(architecture, "stackStorage", null, (short) 8, 0);
        all[7] = call(architecture, "stackStorage", null, (short) 8, 8);
        return all;
    }

    private Object systemV() throws ReflectiveOperationException {
        Object[] none = registers();
        Object[] scratch = registers("r10", "r11");
        return call(
                architecture,
                "abiFor",
                null,
                registers("rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax"),
                none,
                registers("rax", "rdx"),
                none,
                0,
                scratch,
                none,
                STACK_ALIGNMENT,
                0,
                scratch[0],
                scratch[1]);
    }

    private MethodHandle link() throws ReflectiveOperationException {
        Class<?> locations = Class.forName(ABI + ".StubLocations");
        Object placeholder = constant(Class.forName(architecture.getName() + "$StorageType"), "PLACEHOLDER");
        Object[] all = Arrays.copyOf(arguments, 2 + arguments.length);
        all[0] = call(locations, "storage", constant(locations, "TARGET_ADDRESS"), placeholder);
        all[1] = call(locations, "storage", constant(locations, "CAPTURED_STATE_BUFFER"), placeholder);
        System.arraycopy(arguments, 0, all, 2, arguments.length);
        Class<?>[] words = new Class<?>[all.length];
        Arrays.fill(words, long.class);
        Object entry = call(
                Class.forName(ABI + ".NativeEntryPoint"),
                "make",
                null,
                systemV,
                all,
                result,
                MethodType.methodType(long.class, words),
                false, // No buffer for the result.
                ERRNO,
                true, // The thread leaves Java, so that the call may block.
                false); // No pointers into the heap.
        Object invoke = call(secrets, "getJavaLangInvokeAccess", null);
        return (MethodHandle)
                call(Class.forName("jdk.internal.access.JavaLangInvokeAccess"), "nativeMethodHandle", invoke, entry);
    }

    /**
     * A look-up in one of the JDK's own libraries also searches what that library links, the C library included. This one
     * is best loaded now in any case: by its first use, the process may have run out of descriptors.
     */
    private static long findDlsym() throws ReflectiveOperationException {
        Class<?> loader = Class.forName("jdk.internal.loader.BootLoader");
        loader.getMethod("loadLibrary", String.class).invoke(null, "nio");
        Object libraries = call(loader, "getNativeLibraries", null);
        long address = (long) call(libraries.getClass(), "find", libraries, "dlsym");
        if (address == 0) {
            throw new NoSuchMethodException("dlsym");
        }
        return address;
    }

    private Object[] registers(String... names) throws ReflectiveOperationException {
        register.setAccessible(true);
        Object[] all = (Object[]) Array.newInstance(storage, names.length);
        for (int i = 0; i < names.length; i++) {
            all[i] = register.invoke(null, REGISTERS.indexOf(names[i]), names[i]);
        }
        return all;
    }

    private static Object constant(Class<?> type, String name) throws ReflectiveOperationException {
        return type.getField(name).get(null);
    }

    /** Calls the method that has this name and so many parameters; a static one on null. */
    private static Object call(Class<?> type, String name, @Nullable Object receiver, Object... values)
            throws ReflectiveOperationException {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == values.length) {
                method.setAccessible(true);
                return method.invoke(receiver, values);
            }
        }
        throw new NoSuchMethodException(name);
    }
}
