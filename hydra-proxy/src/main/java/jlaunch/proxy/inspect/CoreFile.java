package jlaunch.proxy.inspect;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.StoppedThread;

/** Writes a 64-bit ELF core file as Linux does, but with only the threads and pages that it is given. */
final class CoreFile {
    static final int PAGE = 4096;
    static final int PROGRAM_HEADER = 56;

    private static final int FILE_HEADER = 64;
    private static final short ET_CORE = 4;
    private static final int PT_LOAD = 1;
    private static final int PT_NOTE = 4;
    private static final int READ_WRITE = 6;
    private static final int NT_PRSTATUS = 1;
    private static final int NT_PRPSINFO = 3;
    private static final int NT_AUXV = 6;
    private static final int NT_FILE = 0x46494c45;

    // From struct elf_prstatus and struct elf_prpsinfo.
    private static final int STATUS_PID = 32;
    private static final int STATUS_REGISTERS = 112;
    private static final int INFO_PID = 24;
    private static final int INFO_SIZE = 136;

    private final ByteArrayOutputStream notes = new ByteArrayOutputStream();
    private final SortedMap<Long, byte[]> pages;

    /** @param pages of memory, by address; the threads' stacks are added to them */
    CoreFile(int pid, byte[] auxiliaryVector, List<MemoryMap.Region> files, SortedMap<Long, byte[]> pages) {
        this.pages = pages;
        note(NT_PRPSINFO, NativeArena.struct(INFO_SIZE).putInt(INFO_PID, pid).array());
        note(NT_AUXV, auxiliaryVector);
        ByteBuffer table = NativeArena.struct(16 + 24 * files.size());
        StringBuilder names = new StringBuilder();
        table.putLong(files.size()).putLong(PAGE);
        for (MemoryMap.Region file : files) {
            table.putLong(file.start()).putLong(file.end()).putLong(file.offset() / PAGE);
            names.append(file.name()).append('\0');
        }
        note(NT_FILE, table.array(), ByteText.encode(names.toString()));
    }

    void addThread(Snapshot.ThreadCopy thread) {
        byte[] registers = thread.registers();
        if (thread.stack().length > 0) {
            pages.put(thread.address(), thread.stack());
        }
        ByteBuffer status = NativeArena.struct(STATUS_REGISTERS + registers.length + 8);
        note(
                NT_PRSTATUS,
                status.putInt(STATUS_PID, thread.id())
                        .put(STATUS_REGISTERS, registers)
                        .array());
    }

    /** Returns 0, or minus errno. */
    int write(int fd) {
        Map<Long, Integer> runs = runs();
        int headers = FILE_HEADER + PROGRAM_HEADER * (1 + runs.size());
        int offset = Math.ceilDiv(headers + notes.size(), PAGE) * PAGE;
        ByteBuffer head = NativeArena.struct(offset);
        head.put(new byte[] {0x7F, 'E', 'L', 'F', 2, 1, 1}).position(16);
        head.putShort(ET_CORE).putShort(StoppedThread.ELF_MACHINE).putInt(1);
        head.putLong(0).putLong(FILE_HEADER).putLong(0).putInt(0);
        head.putShort((short) FILE_HEADER).putShort((short) PROGRAM_HEADER).putShort((short) (1 + runs.size()));
        head.position(FILE_HEADER);
        segment(head, PT_NOTE, headers, 0, notes.size(), 4);
        for (Map.Entry<Long, Integer> run : runs.entrySet()) {
            segment(head, PT_LOAD, offset, run.getKey(), run.getValue(), PAGE);
            offset += run.getValue();
        }
        int result = Fd.writeFully(fd, head.put(notes.toByteArray()).array(), 0, head.capacity());
        for (byte[] page : pages.values()) {
            result = result < 0 ? result : Fd.writeFully(fd, page, 0, page.length);
        }
        return result;
    }

    /** By address, the length of each run of adjoining pages. */
    private Map<Long, Integer> runs() {
        Map<Long, Integer> runs = new TreeMap<>();
        long start = 0;
        long end = -1;
        for (Map.Entry<Long, byte[]> page : pages.entrySet()) {
            start = page.getKey() == end ? start : page.getKey();
            end = page.getKey() + page.getValue().length;
            runs.put(start, (int) (end - start));
        }
        return runs;
    }

    private static void segment(ByteBuffer out, int type, long offset, long address, long size, long alignment) {
        out.putInt(type).putInt(READ_WRITE).putLong(offset).putLong(address).putLong(0);
        out.putLong(size).putLong(type == PT_LOAD ? size : 0).putLong(alignment);
    }

    private void note(int type, byte[]... parts) {
        int size = 0;
        for (byte[] part : parts) {
            size += part.length;
        }
        ByteBuffer header = NativeArena.struct(20).putInt(5).putInt(size).putInt(type);
        notes.writeBytes(header.put(ByteText.encode("CORE")).array());
        for (byte[] part : parts) {
            notes.writeBytes(part);
        }
        notes.writeBytes(new byte[-size & 3]);
    }
}
