package jlaunch.proxy.inspect;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.TreeMap;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;

/** Copies from a running process what leads a debugger to its program and libraries, as the start of a {@link CoreFile}. */
final class ProgramImage {
    private static final int MOST_ENTRIES = 4096;
    private static final int LONGEST_NAME = 512;

    // Keys of the auxiliary vector, types of program headers, and a tag of the dynamic section.
    private static final int AT_PHDR = 3;
    private static final int AT_PHNUM = 5;
    private static final int AT_SYSINFO_EHDR = 33;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_PHDR = 6;
    private static final int DT_DEBUG = 21;

    private final MemoryMap map;
    private final ByteBuffer auxiliary;
    private final TreeMap<Long, byte[]> pages = new TreeMap<>();
    private final int pid;
    private final int memory;

    ProgramImage(int pid, MemoryMap map) {
        this.pid = pid;
        this.map = map;
        auxiliary = ByteBuffer.wrap(Proc.read("/proc/" + pid + "/auxv")).order(ByteOrder.nativeOrder());
        memory = Fd.open("/proc/" + pid + "/mem", Fd.O_RDONLY);
        map.modules().forEach(module -> copy(module.start(), module.start() + 1));
        map.at(auxiliary(AT_SYSINFO_EHDR)).ifPresent(vdso -> copy(vdso.start(), vdso.end()));
        copyListOfLibraries();
        Fd.close(memory);
    }

    /** The name of the program's file. */
    String program() {
        return map.moduleAt(auxiliary(AT_PHDR)).map(MemoryMap.Region::name).orElse("");
    }

    /** One without threads. */
    CoreFile core() {
        return new CoreFile(pid, auxiliary.array(), map.moduleRegions(), pages);
    }

    /** Follows the program's dynamic section to the loader's {@code link_map}s. Every page that is read is kept. */
    private void copyListOfLibraries() {
        long headers = auxiliary(AT_PHDR);
        long bias = 0;
        long dynamic = 0;
        for (int i = 0; i < Math.min(MOST_ENTRIES, auxiliary(AT_PHNUM)); i++) {
            long header = headers + (long) i * CoreFile.PROGRAM_HEADER;
            int type = (int) word(header);
            bias = type == PT_PHDR ? headers - word(header + 16) : bias;
            dynamic = type == PT_DYNAMIC ? bias + word(header + 16) : dynamic;
        }
        long library = 0;
        for (int i = 0; i < MOST_ENTRIES && word(dynamic + 16L * i) != 0; i++) {
            library = word(dynamic + 16L * i) == DT_DEBUG ? word(word(dynamic + 16L * i + 8) + 8) : library;
        }
        for (int i = 0; i < MOST_ENTRIES && library != 0; i++) {
            copy(library, library + 40);
            copy(word(library + 8), word(library + 8) + LONGEST_NAME);
            library = word(library + 24);
        }
    }

    private long auxiliary(int key) {
        for (int at = 0; at + 16 <= auxiliary.capacity(); at += 16) {
            if (auxiliary.getLong(at) == key) {
                return auxiliary.getLong(at + 8);
            }
        }
        return 0;
    }

    /** The aligned word at an address; 0 if it cannot be read. */
    private long word(long address) {
        copy(address, address + 1);
        byte[] page = pages.get(address & -CoreFile.PAGE);
        return page == null
                ? 0
                : ByteBuffer.wrap(page).order(ByteOrder.nativeOrder()).getLong((int) address & (CoreFile.PAGE - 8));
    }

    private void copy(long from, long to) {
        for (long address = from & -CoreFile.PAGE; address < to; address += CoreFile.PAGE) {
            if (!pages.containsKey(address)) {
                byte[] page = new byte[CoreFile.PAGE];
                if (Fd.readAt(memory, address, page) == page.length) {
                    pages.put(address, page);
                }
            }
        }
    }
}
