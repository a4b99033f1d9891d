package jlaunch.proxy.pmix.helper;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;

/** Copies PMIx's data out of memory that C owns. A null pointer reads as empty. */
final class FromC {
    private FromC() {}

    static PmixProc proc(long address) {
        return address == 0 ? PmixProc.allOf("") : procs(address, 1).getFirst();
    }

    static List<PmixProc> procs(long address, long count) {
        return PmixValue.array(Pmix.PROC, array(Pmix.PROC, address, count)).procs();
    }

    static Info info(long address, long count) {
        return new Info(array(Pmix.INFO, address, count));
    }

    static byte[] bytes(long address, long size) {
        return address == 0 ? new byte[0] : Native.bytesAt(address, Math.toIntExact(size));
    }

    /** An array of strings that ends in a null pointer. */
    static PmixValue strings(long address) {
        int count = 0;
        while (address != 0 && NativeArena.structAt(address + 8L * count, 8).getLong() != 0) {
            count++;
        }
        return PmixValue.array(Pmix.STRING, array(Pmix.STRING, address, count));
    }

    static List<PmixValue> array(int type, long address, long count) {
        List<PmixValue> elements = new ArrayList<>();
        int size = Layout.size(type);
        for (long i = 0; address != 0 && i < count; i++) {
            elements.add(element(type, NativeArena.structAt(address + i * size, size), 0));
        }
        return elements;
    }

    private static PmixValue element(int type, ByteBuffer memory, int at) {
        return switch (type) {
            case Pmix.STRING -> PmixValue.of(Native.stringAt(memory.getLong(at)));
            case Pmix.BYTE_OBJECT -> PmixValue.of(bytes(memory.getLong(at), memory.getLong(at + Layout.BYTES_COUNT)));
            case Pmix.PROC ->
                PmixValue.of(new PmixProc(text(memory, at, Layout.PROC_RANK), memory.getInt(at + Layout.PROC_RANK)));
            case Pmix.INFO ->
                PmixValue.entry(
                        text(memory, at, Layout.KEY_SIZE),
                        memory.getInt(at + Layout.INFO_FLAGS),
                        value(memory, at + Layout.INFO_VALUE));
            case Pmix.DATA_ARRAY -> {
                int inner = memory.getShort(at);
                long elements = memory.getLong(at + Layout.ARRAY_ELEMENTS);
                yield Layout.size(inner) == 0
                        ? PmixValue.UNKNOWN
                        : PmixValue.array(inner, array(inner, elements, memory.getLong(at + Layout.ARRAY_COUNT)));
            }
            default ->
                switch (Layout.width(type)) {
                    case 1 -> PmixValue.of(type, memory.get(at));
                    case 2 -> PmixValue.of(type, memory.getShort(at));
                    case 4 -> PmixValue.of(type, memory.getInt(at));
                    case 8 -> PmixValue.of(type, memory.getLong(at));
                    default -> struct(type, memory, at);
                };
        };
    }

    private static PmixValue struct(int type, ByteBuffer memory, int start) {
        Layout.Struct struct = Layout.struct(type);
        if (struct == null) {
            return PmixValue.UNKNOWN;
        }
        PmixValue[] members = new PmixValue[struct.members().size()];
        for (int i = 0; i < members.length; i++) {
            Layout.Member member = struct.members().get(i);
            int at = start + member.offset();
            members[i] = switch (member.form()) {
                case ELEMENT -> element(member.type(), memory, at);
                case KEY -> PmixValue.of(text(memory, at, Layout.KEY_SIZE));
                case VALUE -> value(memory, at);
                case STRINGS -> strings(memory.getLong(at));
                case INFOS -> PmixValue.array(Pmix.INFO, array(Pmix.INFO, memory.getLong(at), memory.getLong(at + 8)));
            };
        }
        return PmixValue.struct(type, members);
    }

    private static PmixValue value(ByteBuffer memory, int at) {
        int type = memory.getShort(at);
        if (Layout.isInline(type)) {
            return element(type, memory, at + Layout.VALUE_DATA);
        }
        long address = memory.getLong(at + Layout.VALUE_DATA);
        return address == 0 || Layout.size(type) == 0
                ? PmixValue.UNKNOWN
                : array(type, address, 1).getFirst();
    }

    private static String text(ByteBuffer memory, int at, int room) {
        int length = 0;
        while (length < room && memory.get(at + length) != 0) {
            length++;
        }
        return ByteText.decode(memory.array(), at, length);
    }
}
