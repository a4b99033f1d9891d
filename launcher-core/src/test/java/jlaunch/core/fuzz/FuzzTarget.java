package jlaunch.core.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.RankMap;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.ByteQueue;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Frames;
import jlaunch.core.map.HostEntry;
import jlaunch.core.mpi.ElfFile;
import jlaunch.proxy.pmi.Attendance;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmi.PmiSession;
import jlaunch.proxy.pmi.PmiWorld;

/**
 * The parsers that {@code scripts/fuzz} gives to Jazzer. Whatever the bytes, each must read them or refuse them with a
 * {@link LaunchException}. A target's seeds and findings are in the resources under {@code fuzz/}.
 */
public enum FuzzTarget {
    HOSTLIST {
        @Override
        void parse(byte[] input) {
            Hostlist.fold(Hostlist.expand(ByteText.decode(input)));
        }
    },
    HOST_FILE {
        @Override
        void parse(byte[] input) {
            for (HostEntry entry : HostEntry.parseFile(new TextFile("hosts", ByteText.decode(input)))) {
                boolean option = entry.host().startsWith("-") || entry.user().startsWith("-");
                if (option || entry.host().isEmpty() || entry.slots() < 1 || entry.slots() > HostSlots.MAX_RANKS) {
                    throw new AssertionError("accepted " + entry);
                }
            }
        }
    },
    PMI {
        // Two ranks say the same, so that barriers complete; the second says it in pieces.
        @Override
        void parse(byte[] input) {
            JobServices job = new OneNode();
            PmiWorld world = new PmiWorld(twoRanks(), List.of(0, 1), new Attendance(0, job), job);
            new PmiSession(world, 0, _ -> {}).receive(input);
            PmiSession second = new PmiSession(world, 1, _ -> {});
            for (int start = 0; start < input.length; start += 7) {
                second.receive(Arrays.copyOfRange(input, start, Math.min(input.length, start + 7)));
            }
        }
    },
    CONTROL_FRAME {
        @Override
        void parse(byte[] input) {
            ByteQueue arrived = new ByteQueue();
            arrived.add(input);
            refusing(() -> Frames.plain().unwrap(arrived));
            refusing(() -> Command.decode(input));
            Event.read(new Decoder(input));
        }
    },
    ELF {
        @Override
        void parse(byte[] input) {
            ElfFile.Blocks blocks = (offset, length) -> offset < 0 || offset > input.length
                    ? new byte[0]
                    : Arrays.copyOfRange(input, (int) offset, (int) Math.min(input.length, offset + length));
            ElfFile.parse(blocks).ifPresent(elf -> {
                elf.needed();
                elf.rpath();
                elf.runpath();
                elf.defines("MPI_Init");
                elf.constant("MPII_Version_string");
            });
        }
    };

    private static FuzzTarget chosen;

    abstract void parse(byte[] input);

    void run(byte[] input) {
        refusing(() -> parse(input));
    }

    public static void fuzzerInitialize(String[] arguments) {
        chosen = valueOf(arguments[0].toUpperCase(Locale.ROOT));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        chosen.run(input);
    }

    private static void refusing(Runnable parser) {
        try {
            parser.run();
        } catch (LaunchException refusal) {
            // The one way in which a parser may fail.
        }
    }

    private static WorldSpec twoRanks() {
        RankMap.Builder map = new RankMap.Builder();
        map.add(0, 2);
        return new WorldSpec(
                0,
                "kvs",
                List.of(0),
                List.of("n1"),
                map.build(),
                List.of(new App(2, List.of("app"), "/", List.of(), Map.of(), Optional.empty())),
                new Caller(Environment.of(Map.of("PMI_DEBUG", "1")), "n1", "/", 0, List.of()),
                List.of(),
                false,
                BindingSpec.NONE,
                Map.of(),
                2,
                Optional.of(new WorldSpec.Parent("parent", 0)),
                WorldSpec.Pmix.NONE,
                new WorldSpec.Streams(0, false, 4096, true, false, false));
    }

    private static final class OneNode implements JobServices {
        @Override
        public void fence(String key, int[] nodes, byte[] data, Consumer<byte[]> done) {
            done.accept(data);
        }

        @Override
        public void call(Call call, Consumer<Call.Result> done) {
            done.accept(Call.Result.REFUSED);
        }

        @Override
        public void failNode(LaunchException error) {
            throw error;
        }

        @Override
        public void abort(int world, int rank, int status, String cause) {}

        @Override
        public void print(WorldSpec world, int rank, boolean stderr, String text) {}

        @Override
        public void notice(Event.Notice.Kind kind, String text) {}
    }
}
