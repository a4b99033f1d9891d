package jlaunch.platform.linux;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;

/** A way between Java and C, for the one signature of {@link Native} and {@link Upcall}. */
interface Linkage {
    /** The direct way where this JVM allows it and its internals are as expected; else the public one. */
    static Linkage fastest() {
        try {
            return DirectLinker.isAllowed() ? new DirectLinker() : new PublicLinker();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return new PublicLinker();
        }
    }

    /** Takes the function, where to store errno, and the arguments. */
    MethodHandle downcall();

    /** The address of {@code dlsym}, which finds all other functions. */
    long dlsym();

    /** A C function that lasts as long as the process. The target takes {@code long}s, and returns one or nothing. */
    long upcall(MethodHandle target);

    long addressOf(ByteBuffer direct);
}
