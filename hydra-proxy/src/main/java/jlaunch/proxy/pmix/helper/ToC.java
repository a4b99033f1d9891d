package jlaunch.proxy.pmix.helper;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jlaunch.platform.linux.NativeArena;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;

/** Lays PMIx's data out on the C heap, where they stay until this is closed. Each method gives an address. */
final class ToC implements AutoCloseable {
    private final NativeArena arena = new NativeArena();

    long proc(PmixProc proc) {
        return array(Pmix.PROC, List.of(PmixValue.of(proc)));
    }

    /** A {@code pmix_nspace_t}, which C may read to its end. */
    long world(String name) {
        return proc(PmixProc.allOf(name));
    }

    long info(Info info) {
        return array(Pmix.INFO, info.entries());
    }

    long bytes(byte[] bytes) {
        return arena.copy(bytes);
    }

    /** Null for no elements. */
    long array(int type, List<PmixValue> elements) {
        int size = Layout.size(type);
        ByteBuffer memory = NativeArena.struct(size * elements.size());
        for (int i = 0; i < elements.size(); i++) {
            element(elements.get(i), memory, i * size);
        }
        return elements.isEmpty() ? 0 : arena.copy(memory.array());
    }

    @Override
    public void close() {
        arena.close();
    }

    private void element(PmixValue value, ByteBuffer memory, int at) {
        switch (value.type()) {
            case Pmix.STRING -> memory.putLong(at, arena.copy(value.data()));
            case Pmix.BYTE_OBJECT ->
                memory.putLong(at, arena.copy(value.data())).putLong(at + Layout.BYTES_COUNT, value.data().length);
            case Pmix.PROC ->
                text(value, memory, at, Layout.PROC_RANK).putInt(at + Layout.PROC_RANK, (int) value.number());
            case Pmix.INFO -> {
                text(value, memory, at, Layout.KEY_SIZE).putInt(at + Layout.INFO_FLAGS, (int) value.number());
                value(value.item(0), memory, at + Layout.INFO_VALUE);
                if (value.text().equals(Key.GROUP_ENDPT_DATA)) { // The library frees these bytes itself.
                    memory.putLong(
                            at + Layout.INFO_VALUE + Layout.VALUE_DATA,
                            NativeArena.malloc(value.item(0).data()));
                }
            }
            case Pmix.DATA_ARRAY ->
                memory.putShort(at, (short) value.number())
                        .putLong(at + Layout.ARRAY_COUNT, value.items().size())
                        .putLong(at + Layout.ARRAY_ELEMENTS, array((int) value.number(), value.items()));
            case Pmix.UNDEF -> {}
            default -> {
                switch (Layout.width(value.type())) {
                    case 1 -> memory.put(at, (byte) value.number());
                    case 2 -> memory.putShort(at, (short) value.number());
                    case 4 -> memory.putInt(at, (int) value.number());
                    case 8 -> memory.putLong(at, value.number());
                    default -> struct(value, memory, at);
                }
            }
        }
    }

    private void struct(PmixValue value, ByteBuffer memory, int start) {
        List<Layout.Member> members =
                Objects.requireNonNull(Layout.struct(value.type())).members();
        for (int i = 0; i < members.size(); i++) {
            PmixValue item = value.item(i);
            int at = start + members.get(i).offset();
            switch (members.get(i).form()) {
                case ELEMENT -> element(item, memory, at);
                case KEY -> text(item, memory, at, Layout.KEY_SIZE);
                case VALUE -> value(item, memory, at);
                case STRINGS -> {
                    List<PmixValue> ended = new ArrayList<>(item.items());
                    ended.add(PmixValue.UNKNOWN);
                    memory.putLong(at, array(Pmix.STRING, ended));
                }
                case INFOS ->
                    memory.putLong(at, array(Pmix.INFO, item.items()))
                            .putLong(at + 8, item.items().size());
            }
        }
    }

    private void value(PmixValue value, ByteBuffer memory, int at) {
        memory.putShort(at, (short) value.type());
        if (Layout.isInline(value.type())) {
            element(value, memory, at + Layout.VALUE_DATA);
        } else if (value.type() != Pmix.UNDEF) {
            memory.putLong(at + Layout.VALUE_DATA, array(value.type(), List.of(value)));
        }
    }

    private static ByteBuffer text(PmixValue value, ByteBuffer memory, int at, int room) {
        return memory.put(at, value.data(), 0, Math.min(value.data().length, room - 1));
    }
}
