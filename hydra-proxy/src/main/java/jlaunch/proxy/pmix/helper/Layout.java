package jlaunch.proxy.pmix.helper;

import java.util.List;
import jlaunch.proxy.pmix.link.Pmix;
import org.jspecify.annotations.Nullable;

/**
 * How PMIx's data lie in memory on 64-bit Linux. That is its standard ABI, the same from version 4 on; a test holds
 * all of this to the headers.
 */
final class Layout {
    /** How a member holds its value. */
    enum Form {
        /** As an element of an array of its type does. */
        ELEMENT,
        /** A {@code pmix_key_t}. */
        KEY,
        /** A {@code pmix_value_t}. */
        VALUE,
        /** A pointer to strings that end in a null pointer. */
        STRINGS,
        /** A pointer to {@code pmix_info_t}, and after it their count. */
        INFOS
    }

    record Member(String name, int offset, Form form, int type) {
        Member(String name, int offset, int type) {
            this(name, offset, Form.ELEMENT, type);
        }

        Member(String name, int offset, Form form) {
            this(name, offset, form, Pmix.UNDEF);
        }
    }

    record Struct(String name, int type, int size, List<Member> members) {}

    /** The members of {@code pmix_server_module_t} that jlaunch fills. */
    enum Slot {
        CLIENT_FINALIZED(1),
        ABORT(2),
        FENCE_NB(3),
        DIRECT_MODEX(4),
        PUBLISH(5),
        LOOKUP(6),
        UNPUBLISH(7),
        SPAWN(8),
        CONNECT(9),
        DISCONNECT(10),
        NOTIFY_EVENT(14),
        QUERY(15),
        LOG(17),
        JOB_CONTROL(19),
        GROUP(25);

        final int offset;

        Slot(int index) {
            offset = 8 * index;
        }
    }

    /** More than the module takes in any version, so that a newer library finds null in the rest. */
    static final int MODULE_SIZE = 512;

    static final int PROC_SIZE = 260;
    static final int PROC_RANK = 256;
    static final int KEY_SIZE = 512;
    static final int VALUE_SIZE = 32;
    static final int VALUE_DATA = 8;
    static final int INFO_SIZE = 552;
    static final int INFO_FLAGS = 512;
    static final int INFO_VALUE = 520;
    static final int BYTES_SIZE = 16;
    static final int BYTES_COUNT = 8;
    static final int ARRAY_SIZE = 24;
    static final int ARRAY_COUNT = 8;
    static final int ARRAY_ELEMENTS = 16;

    static final List<Struct> STRUCTS = List.of(
            new Struct(
                    "pmix_app_t",
                    Pmix.APP,
                    56,
                    List.of(
                            new Member("cmd", 0, Pmix.STRING),
                            new Member("argv", 8, Form.STRINGS),
                            new Member("env", 16, Form.STRINGS),
                            new Member("cwd", 24, Pmix.STRING),
                            new Member("maxprocs", 32, Pmix.INT),
                            new Member("info", 40, Form.INFOS))),
            new Struct(
                    "pmix_query_t",
                    Pmix.QUERY,
                    24,
                    List.of(new Member("keys", 0, Form.STRINGS), new Member("qualifiers", 8, Form.INFOS))),
            new Struct(
                    "pmix_pdata_t",
                    Pmix.PDATA,
                    808,
                    List.of(
                            new Member("proc", 0, Pmix.PROC),
                            new Member("key", 260, Form.KEY),
                            new Member("value", 776, Form.VALUE))),
            new Struct(
                    "pmix_proc_info_t",
                    Pmix.PROC_INFO,
                    296,
                    List.of(
                            new Member("proc", 0, Pmix.PROC),
                            new Member("hostname", 264, Pmix.STRING),
                            new Member("executable_name", 272, Pmix.STRING),
                            new Member("pid", 280, Pmix.PID),
                            new Member("exit_code", 284, Pmix.INT),
                            new Member("state", 288, Pmix.PROC_STATE))),
            new Struct(
                    "pmix_envar_t",
                    Pmix.ENVAR,
                    24,
                    List.of(
                            new Member("envar", 0, Pmix.STRING),
                            new Member("value", 8, Pmix.STRING),
                            new Member("separator", 16, Pmix.BYTE))));

    private Layout() {}

    /** The bytes of a number; 0 for another type. */
    static int width(int type) {
        return switch (type) {
            case Pmix.BOOL,
                    Pmix.BYTE,
                    Pmix.INT8,
                    Pmix.UINT8,
                    Pmix.PERSIST,
                    Pmix.SCOPE,
                    Pmix.DATA_RANGE,
                    Pmix.PROC_STATE -> 1;
            case Pmix.INT16, Pmix.UINT16 -> 2;
            case Pmix.PID, Pmix.INT, Pmix.INT32, Pmix.UINT, Pmix.UINT32, Pmix.FLOAT, Pmix.STATUS, Pmix.PROC_RANK -> 4;
            case Pmix.SIZE, Pmix.INT64, Pmix.UINT64, Pmix.DOUBLE, Pmix.TIME -> 8;
            default -> 0;
        };
    }

    /** The bytes of an array's element; 0 for a type that is not known here. */
    static int size(int type) {
        Struct struct = struct(type);
        return switch (type) {
            case Pmix.STRING -> 8;
            case Pmix.BYTE_OBJECT -> BYTES_SIZE;
            case Pmix.PROC -> PROC_SIZE;
            case Pmix.INFO -> INFO_SIZE;
            case Pmix.DATA_ARRAY -> ARRAY_SIZE;
            default -> struct == null ? width(type) : struct.size;
        };
    }

    /** Whether a {@code pmix_value_t} holds such an element in its union, and not behind a pointer. */
    static boolean isInline(int type) {
        return width(type) > 0 || type == Pmix.STRING || type == Pmix.BYTE_OBJECT || type == Pmix.ENVAR;
    }

    static @Nullable Struct struct(int type) {
        for (Struct struct : STRUCTS) {
            if (struct.type == type) {
                return struct;
            }
        }
        return null;
    }
}
