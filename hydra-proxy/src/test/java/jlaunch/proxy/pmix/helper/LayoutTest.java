package jlaunch.proxy.pmix.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jlaunch.control.wire.Encoder;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import org.junit.jupiter.api.Test;

/**
 * Has the C compiler hold our offsets, sizes, numbers and keys to libpmix's headers: Debian's, or those in the
 * directory that {@code -Dpmix.headers} names.
 */
class LayoutTest {
    private static final Map<Integer, String> C_TYPES = Map.ofEntries(
            Map.entry(Pmix.BOOL, "bool"),
            Map.entry(Pmix.SIZE, "size_t"),
            Map.entry(Pmix.PID, "pid_t"),
            Map.entry(Pmix.INT, "int"),
            Map.entry(Pmix.TIME, "time_t"),
            Map.entry(Pmix.STATUS, "pmix_status_t"),
            Map.entry(Pmix.PERSIST, "pmix_persistence_t"),
            Map.entry(Pmix.SCOPE, "pmix_scope_t"),
            Map.entry(Pmix.DATA_RANGE, "pmix_data_range_t"),
            Map.entry(Pmix.PROC_STATE, "pmix_proc_state_t"),
            Map.entry(Pmix.PROC_RANK, "pmix_rank_t"),
            Map.entry(Pmix.PROC, "pmix_proc_t"),
            Map.entry(Pmix.INFO, "pmix_info_t"),
            Map.entry(Pmix.BYTE_OBJECT, "pmix_byte_object_t"),
            Map.entry(Pmix.DATA_ARRAY, "pmix_data_array_t"));

    private final StringBuilder source = new StringBuilder("#include <stddef.h>\n#include <pmix_server.h>\n");

    @Test
    void theStructuresAreThoseOfTheHeaders() throws Exception {
        C_TYPES.forEach((type, name) -> claim("sizeof(" + name + ") == " + Layout.size(type)));
        for (Layout.Struct struct : Layout.STRUCTS) {
            claim("sizeof(" + struct.name() + ") == " + struct.size());
            for (Layout.Member member : struct.members()) {
                offset(struct.name(), member.name(), member.offset());
                int size = switch (member.form()) {
                    case ELEMENT -> Layout.size(member.type());
                    case KEY -> Layout.KEY_SIZE;
                    case VALUE -> Layout.VALUE_SIZE;
                    case STRINGS, INFOS -> 8;
                };
                claim("sizeof(((" + struct.name() + " *)0)->" + member.name() + ") == " + size);
            }
        }
        claim("offsetof(pmix_app_t, ninfo) == offsetof(pmix_app_t, info) + 8");
        claim("offsetof(pmix_query_t, nqual) == offsetof(pmix_query_t, qualifiers) + 8");
        offset("pmix_proc_t", "rank", Layout.PROC_RANK);
        offset("pmix_value_t", "data", Layout.VALUE_DATA);
        offset("pmix_info_t", "flags", Layout.INFO_FLAGS);
        offset("pmix_info_t", "value", Layout.INFO_VALUE);
        offset("pmix_byte_object_t", "size", Layout.BYTES_COUNT);
        offset("pmix_data_array_t", "size", Layout.ARRAY_COUNT);
        offset("pmix_data_array_t", "array", Layout.ARRAY_ELEMENTS);
        for (Layout.Slot slot : Layout.Slot.values()) {
            offset("pmix_server_module_t", slot.name().toLowerCase(Locale.ROOT), slot.offset);
        }
        claim("sizeof(pmix_server_module_t) <= " + Layout.MODULE_SIZE);

        assertThat(complaints()).isEmpty();
    }

    @Test
    void theNumbersAndKeysAreThoseOfTheHeaders() throws Exception {
        for (Field number : Pmix.class.getFields()) {
            claim("(int)PMIX_" + number.getName() + " == " + number.get(null));
        }
        for (Field key : Key.class.getFields()) {
            claim("!__builtin_strcmp(PMIX_" + key.getName() + ", \"" + key.get(null) + "\")");
        }

        assertThat(complaints()).isEmpty();
    }

    @Test
    void aWrongOffsetIsNoticed() throws Exception {
        offset("pmix_proc_t", "rank", Layout.PROC_RANK + 4);

        assertThat(complaints()).contains("static assertion failed");
    }

    @Test
    void whatIsLaidOutForCReadsBackTheSame() {
        PmixValue proc = PmixValue.of(new PmixProc("world", 3));
        PmixValue words = PmixValue.array(Pmix.STRING, List.of(PmixValue.of("a"), PmixValue.of("")));
        PmixValue inner = PmixValue.array(Pmix.INFO, List.of(PmixValue.entry("k", 1, PmixValue.of(Pmix.UINT16, 9))));
        for (PmixValue value : List.of(
                proc,
                words,
                inner,
                PmixValue.UNKNOWN,
                PmixValue.of(Pmix.INT8, -1),
                PmixValue.of(Pmix.DOUBLE, Double.doubleToLongBits(0.1)),
                PmixValue.of(new byte[] {0, 1, 0}),
                PmixValue.struct(Pmix.PDATA, proc, PmixValue.of("key"), inner),
                PmixValue.struct(Pmix.QUERY, words, inner),
                PmixValue.struct(Pmix.ENVAR, PmixValue.of("A"), PmixValue.of("b"), PmixValue.of(Pmix.BYTE, ':')))) {
            PmixValue entry = PmixValue.entry("key", 0, value);
            try (ToC memory = new ToC()) {
                PmixValue back = FromC.array(Pmix.INFO, memory.array(Pmix.INFO, List.of(entry)), 1)
                        .getFirst();

                assertThat(back.write(new Encoder()).toBytes())
                        .as("type %d", value.type())
                        .isEqualTo(entry.write(new Encoder()).toBytes());
            }
        }
    }

    private void offset(String struct, String member, int offset) {
        claim("offsetof(" + struct + ", " + member + ") == " + offset);
    }

    private void claim(String condition) {
        source.append("_Static_assert(" + condition + ", \"\");\n");
    }

    private String complaints() throws IOException, InterruptedException {
        Process gcc = new ProcessBuilder(
                        "sh",
                        "-c",
                        "gcc -fsyntax-only -w -xc - -I\"${0:-/usr/lib/$(gcc -print-multiarch)/pmix2/include}\"",
                        System.getProperty("pmix.headers", ""))
                .redirectErrorStream(true)
                .start();
        try (var in = gcc.getOutputStream()) {
            in.write(source.toString().getBytes(UTF_8));
        }
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        return gcc.waitFor() == 0 ? "" : "failed: " + output;
    }
}
