package jlaunch.proxy.inspect;

import com.google.common.base.Suppliers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.StoppedThread;

/**
 * Copies what a debugger needs to unwind a running process's stacks into a small {@link CoreFile}.
 *
 * <p>Where the kernel limits {@code ptrace} to descendants, a tool that the proxy starts may not attach to a rank, which is
 * its sibling; the proxy itself may. It also holds each thread only while its stack is copied, and not while a tool
 * reads symbols.
 */
final class Snapshot implements AutoCloseable {
    private static final int MOST_THREADS = 64;

    /** For all threads together; the proxy's memory is small. A deeper stack loses its outer frames. */
    private static final int MOST_STACK_PAGES = 1024;

    private static final long STOP_NANOS = 5_000_000_000L;
    private static final int RED_ZONE = 128;
    private static final int MOST_ENTRIES = 4096;
    private static final int LONGEST_NAME = 512;

    // Keys of the auxiliary vector, types of program headers, and a tag of the dynamic section.
    private static final int AT_PHDR = 3;
    private static final int AT_PHNUM = 5;
    private static final int AT_SYSINFO_EHDR = 33;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_PHDR = 6;
    private static final int DT_DEBUG = 21;

    private final int pid;
    private final MemoryMap map;
    private final StackShape shape;
    private final Map<Integer, byte[]> registers = new LinkedHashMap<>();
    private final TreeMap<Long, byte[]> pages = new TreeMap<>();
    private final int memory;
    private final Supplier<ByteBuffer> auxiliary;

    Snapshot(int pid, MemoryMap map) {
        this.pid = pid;
        this.map = map;
        shape = new StackShape(map);
        memory = Fd.open("/proc/" + pid + "/mem", Fd.O_RDONLY);
        auxiliary = Suppliers.memoize(
                () -> ByteBuffer.wrap(Proc.read("/proc/" + pid + "/auxv")).order(ByteOrder.nativeOrder()));
    }

    /** The name of the program's file. */
    String program() {
        return map.moduleAt(auxiliary(AT_PHDR)).map(MemoryMap.Region::name).orElse("");
    }

    /** Copies the threads' registers and stacks. Returns why it cannot, or nothing. */
    String take() {
        return memory < 0
                ? "ptrace: " + Errno.text(-memory)
                : CompletableFuture.supplyAsync(
                                this::copyThreads, Thread.ofPlatform().daemon()::start)
                        .join();
    }

    /** Of what was taken. */
    StackShape shape() {
        return shape;
    }

    /** Adds what leads a tool to the libraries, and writes the core file. Returns 0, or minus errno. */
    int write(int fd) {
        map.modules().forEach(module -> copy(module.start(), module.start() + 1));
        map.at(auxiliary(AT_SYSINFO_EHDR)).ifPresent(vdso -> copy(vdso.start(), vdso.end()));
        copyListOfLibraries();
        CoreFile core = new CoreFile(pid, auxiliary.get().array(), map.moduleRegions(), pages);
        registers.forEach(core::addThread);
        return core.write(fd);
    }

    @Override
    public void close() {
        Fd.close(memory);
    }

    /** The main thread comes first, and is the only one that must be had. */
    private String copyThreads() {
        long deadline = System.nanoTime() + STOP_NANOS;
        List<Integer> threads = Proc.threads(pid);
        for (int tid : threads.subList(0, Math.min(MOST_THREADS, threads.size()))) {
            long top;
            try (StoppedThread thread = new StoppedThread(tid, deadline)) {
                if (!thread.refusal().isEmpty()) {
                    if (tid == pid) {
                        return thread.refusal();
                    }
                    continue;
                }
                registers.put(tid, thread.registers());
                top = thread.stackPointer();
                copy(top - RED_ZONE, stackEnd(top));
            }
            addShape(tid, top & -Long.BYTES);
        }
        return "";
    }

    private long stackEnd(long top) {
        long room = (long) (MOST_STACK_PAGES - pages.size()) * CoreFile.PAGE;
        return map.at(top).map(stack -> Math.min(stack.end(), top + room)).orElse(0L);
    }

    private void addShape(int tid, long top) {
        LongBuffer own = words(registers.getOrDefault(tid, new byte[0]));
        long first = top & -CoreFile.PAGE;
        long limit = map.at(top).map(MemoryMap.Region::end).orElse(0L);
        long end = first;
        while (end < limit && pages.containsKey(end)) {
            end += CoreFile.PAGE;
        }
        LongBuffer all = LongBuffer.allocate(own.capacity() + (int) Math.max(0, end - top) / Long.BYTES);
        all.put(own);
        pages.subMap(first, end)
                .forEach((at, page) -> all.put(words(page).position((int) Math.max(0, top - at) / Long.BYTES)));
        shape.addThread(all.array(), own.capacity(), top);
    }

    private static LongBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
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
        ByteBuffer vector = auxiliary.get();
        for (int at = 0; at + 16 <= vector.capacity(); at += 16) {
            if (vector.getLong(at) == key) {
                return vector.getLong(at + 8);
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
