package jlaunch.proxy.inspect;

import java.nio.ByteBuffer;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.NativeArena;

/**
 * Finds which library function a program called, from the call itself. A function that ends by jumping to another leaves
 * no frame, as Intel MPI's {@code MPI_Recv} does. Knows only x86-64's direct call through the procedure linkage table.
 */
final class CallSite {
    private static final byte CALL = (byte) 0xE8;
    private static final short JUMP_THROUGH_SLOT = 0x25FF;
    private static final int STUB_BYTES = 16;
    private static final int ENTRY_BYTES = 24;
    private static final int MOST_ENTRIES = 1 << 16;
    private static final int LONGEST_NAME = 64;

    // The type of a position-independent file, of a program header, and tags of the dynamic section.
    private static final int ET_DYN = 3;
    private static final int PT_DYNAMIC = 2;
    private static final int DT_PLTRELSZ = 2;
    private static final int DT_STRTAB = 5;
    private static final int DT_SYMTAB = 6;
    private static final int DT_JMPREL = 23;

    private final int memory;

    private CallSite(int memory) {
        this.memory = memory;
    }

    /** The function's name; empty if it cannot be told. */
    static String callee(int pid, MemoryMap map, long returnAddress) {
        int memory = Fd.open("/proc/" + pid + "/mem", Fd.O_RDONLY);
        try {
            CallSite site = new CallSite(memory);
            return map.moduleAt(returnAddress)
                    .map(module -> site.nameOf(site.slot(returnAddress), module.start()))
                    .orElse("");
        } finally {
            Fd.close(memory);
        }
    }

    /** The address of the pointer that the called stub jumps through; 0 for another kind of call. */
    private long slot(long returnAddress) {
        ByteBuffer call = read(returnAddress - 5, 5);
        long stub = returnAddress + call.getInt(1);
        ByteBuffer code = read(call.get(0) == CALL ? stub : 0, STUB_BYTES);
        for (int at = 0; at + 6 <= STUB_BYTES; at++) { // Past any endbr64 and prefix.
            if (code.getShort(at) == JUMP_THROUGH_SLOT) {
                return stub + at + 6 + code.getInt(at + 2);
            }
        }
        return 0;
    }

    /** The loader has made the dynamic section's addresses absolute, but not those in the relocations. */
    private String nameOf(long slot, long base) {
        ByteBuffer file = read(base, 64);
        long bias = file.getShort(16) == ET_DYN ? base : 0;
        long dynamic = 0;
        for (int i = 0; i < file.getShort(56); i++) {
            ByteBuffer header = read(base + file.getLong(32) + (long) i * CoreFile.PROGRAM_HEADER, 24);
            dynamic = header.getInt(0) == PT_DYNAMIC ? bias + header.getLong(16) : dynamic;
        }
        int count = Math.clamp(tag(dynamic, DT_PLTRELSZ) / ENTRY_BYTES, 0, MOST_ENTRIES);
        ByteBuffer relocations = read(tag(dynamic, DT_JMPREL), count * ENTRY_BYTES);
        for (int at = 0; at < relocations.capacity(); at += ENTRY_BYTES) {
            if (bias + relocations.getLong(at) == slot) {
                long symbol = tag(dynamic, DT_SYMTAB) + (long) ENTRY_BYTES * relocations.getInt(at + 12);
                String name = ByteText.decode(
                        read(tag(dynamic, DT_STRTAB) + read(symbol, 4).getInt(0), LONGEST_NAME)
                                .array());
                return name.substring(0, Math.max(0, name.indexOf('\0')));
            }
        }
        return "";
    }

    private long tag(long dynamic, int wanted) {
        ByteBuffer entries = read(dynamic, CoreFile.PAGE);
        for (int at = 0; at < entries.capacity() && entries.getLong(at) != 0; at += 16) {
            if (entries.getLong(at) == wanted) {
                return entries.getLong(at + 8);
            }
        }
        return 0;
    }

    /** What cannot be read is zeros. */
    private ByteBuffer read(long address, int length) {
        ByteBuffer bytes = NativeArena.struct(length);
        Fd.readAt(memory, address, bytes.array());
        return bytes;
    }
}
