package jlaunch.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Collections;

/** Links through the foreign function API, which works in every JVM. */
final class PublicLinker implements Linkage {
    private final Linker linker = Linker.nativeLinker();

    @Override
    public MethodHandle downcall() {
        MethodHandle call = linker.downcallHandle(
                FunctionDescriptor.of(JAVA_LONG, words(Native.ARGUMENTS)), Linker.Option.captureCallState("errno"));
        try {
            MethodHandle segment = MethodHandles.lookup()
                    .findStatic(PublicLinker.class, "segment", MethodType.methodType(MemorySegment.class, long.class));
            return MethodHandles.filterArguments(call, 0, segment, segment);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @SuppressWarnings("UnusedMethod") // Looked up by name above.
    static MemorySegment segment(long address) {
        return MemorySegment.ofAddress(address).reinterpret(8);
    }

    @Override
    public long dlsym() {
        return linker.defaultLookup().findOrThrow("dlsym").address();
    }

    @Override
    public long upcall(MethodHandle target) {
        MemoryLayout[] arguments = words(target.type().parameterCount());
        FunctionDescriptor signature = target.type().returnType() == void.class
                ? FunctionDescriptor.ofVoid(arguments)
                : FunctionDescriptor.of(JAVA_LONG, arguments);
        return linker.upcallStub(target, signature, Arena.global()).address();
    }

    private static MemoryLayout[] words(int count) {
        return Collections.nCopies(count, JAVA_LONG).toArray(new MemoryLayout[0]);
    }

    @Override
    public long addressOf(ByteBuffer direct) {
        return MemorySegment.ofBuffer(direct).address();
    }
}
