package jlaunch.platform.linux;

import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.r10;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.r11;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.r8;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.r9;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.rax;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.rcx;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.rdi;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.rdx;
import static jdk.internal.foreign.abi.x64.X86_64Architecture.Regs.rsi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import jdk.internal.access.SharedSecrets;
import jdk.internal.foreign.abi.ABIDescriptor;
import jdk.internal.foreign.abi.NativeEntryPoint;
import jdk.internal.foreign.abi.StubLocations;
import jdk.internal.foreign.abi.UpcallLinker;
import jdk.internal.foreign.abi.VMStorage;
import jdk.internal.foreign.abi.x64.X86_64Architecture;
import jdk.internal.loader.BootLoader;

/**
 * Asks the JVM for the stubs that the FFM linker would make, without the linker. The linker generates some
 * thirty adapter classes that an AOT cache cannot hold, which doubles the time of a small launch; all-{@code long}
 * arguments need none of them. This leans on the JDK's internals, so it runs only on the runtime that jlaunch ships.
 */
final class DirectLinker {
    /** The JVM's bit for "capture errno". */
    private static final int ERRNO = 1 << 2;

    private static final int STACK_ALIGNMENT = 16;

    private DirectLinker() {}

    private static ABIDescriptor systemV() {
        VMStorage[] none = {};
        return X86_64Architecture.abiFor(
                new VMStorage[] {rdi, rsi, rdx, rcx, r8, r9, rax},
                none,
                new VMStorage[] {rax, rdx},
                none,
                0,
                new VMStorage[] {r10, r11},
                none,
                STACK_ALIGNMENT,
                0,
                r10,
                r11);
    }

    /** A C function of eight arguments, the last two on the stack, that calls the target. */
    static long upcall(MethodHandle target) {
        VMStorage[] arguments = {
            rdi,
            rsi,
            rdx,
            rcx,
            r8,
            r9,
            X86_64Architecture.stackStorage((short) 8, 0),
            X86_64Architecture.stackStorage((short) 8, 8)
        };
        try {
            Class<?> registers = Class.forName(UpcallLinker.class.getName() + "$CallRegs");
            Constructor<?> convention = registers.getDeclaredConstructor(VMStorage[].class, VMStorage[].class);
            Method makeStub = UpcallLinker.class.getDeclaredMethod(
                    "makeUpcallStub", MethodHandle.class, ABIDescriptor.class, registers, boolean.class, long.class);
            convention.setAccessible(true);
            makeStub.setAccessible(true);
            return (long) makeStub.invoke(
                    null, target, systemV(), convention.newInstance(arguments, new VMStorage[] {rax}), false, 0L);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    static MethodHandle link() {
        byte placeholder = X86_64Architecture.StorageType.PLACEHOLDER;
        VMStorage function = StubLocations.TARGET_ADDRESS.storage(placeholder);
        VMStorage errno = StubLocations.CAPTURED_STATE_BUFFER.storage(placeholder);
        Class<?> word = long.class;
        NativeEntryPoint entry = NativeEntryPoint.make(
                systemV(),
                new VMStorage[] {function, errno, rdi, rsi, rdx, rcx, r8, r9},
                new VMStorage[] {rax},
                MethodType.methodType(word, word, word, word, word, word, word, word, word),
                /* needsReturnBuffer= */ false,
                ERRNO,
                /* needsTransition= */ true,
                /* usingAddressPairs= */ false);
        return SharedSecrets.getJavaLangInvokeAccess().nativeMethodHandle(entry);
    }

    /** A look-up in one of the JDK's own libraries also searches what that library links, the C library included. */
    static long dlsym() {
        BootLoader.loadLibrary("nio");
        return BootLoader.getNativeLibraries().find("dlsym");
    }

    static long addressOf(ByteBuffer direct) {
        return SharedSecrets.getJavaNioAccess().getBufferAddress(direct);
    }
}
