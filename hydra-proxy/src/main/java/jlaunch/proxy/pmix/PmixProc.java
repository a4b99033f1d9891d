package jlaunch.proxy.pmix;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;

/** {@code pmix_proc_t}: a namespace, which is a world's name, and a rank. A negative rank means all of them. */
record PmixProc(String world, int rank) {
    static final int SIZE = 260;

    private static final int RANK_OFFSET = 256;

    static PmixProc at(long address) {
        return new PmixProc(
                Native.stringAt(address),
                NativeArena.structAt(address + RANK_OFFSET, 4).getInt());
    }

    static List<PmixProc> arrayAt(long address, long count) {
        List<PmixProc> procs = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            procs.add(at(address + i * SIZE));
        }
        return procs;
    }

    byte[] encode() {
        ByteBuffer struct = NativeArena.struct(SIZE);
        return struct.put(0, ByteText.encode(world)).putInt(RANK_OFFSET, rank).array();
    }
}
