package jlaunch.proxy.inspect;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jlaunch.proxy.inspect.StackTool.Frame;

/**
 * Cuts a stack down to what the user wrote and the call that it made, so that ranks which wait in the same place look
 * the same however their library passes the time.
 */
final class Folding {
    private static final int MOST_FRAMES = 12;
    private static final String UNNAMED_CALL = "(in MPI)";

    /** Also as the profiling interface and Fortran compilers spell it: PMPI_Recv, mpi_recv_, mpi_recv_f08ts_. */
    private static final Pattern MPI_CALL = Pattern.compile("(?i)[po]?mpi_([a-z]\\w*?)(_f|_f08|_f08ts)?_*");

    /** What only an MPI library defines, for a program that is linked statically. */
    private static final Pattern RESERVED = Pattern.compile("(P?MPI_[A-Z][a-z]|pmpi_).*");

    /** Where the user's part of a stack begins. */
    private static final Set<String> MAIN = Set.of("main", "MAIN__");

    private static final Pattern START_UP = Pattern.compile("_start|_*(libc_start\\w*|start_thread|clone3?)");

    /** What a frame is, found out once for all the stacks that it is in. */
    private record Known(
            Optional<MemoryMap.Region> module, boolean inMpi, Optional<String> mpiName, boolean startsUp) {}

    private final MemoryMap map;
    private final String program;
    private final LongFunction<String> callee;
    private final IdentityHashMap<Frame, Known> known = new IdentityHashMap<>();
    private final Map<Long, String> callees = new HashMap<>();

    /**
     * @param program the path of the process's executable
     * @param callee for a return address, the library function that was called there, if that can be told
     */
    Folding(MemoryMap map, String program, LongFunction<String> callee) {
        this.map = map;
        this.program = program;
        this.callee = callee;
    }

    /** The stack of the main thread, unless it is another that is in an MPI call. Innermost call first. */
    List<String> of(List<Frame> main, Collection<List<Frame>> threads) {
        if (outermostMpiCall(main) >= 0) {
            return fold(main);
        }
        return threads.stream()
                .filter(frames -> outermostMpiCall(frames) >= 0)
                .map(this::fold)
                .filter(names -> !names.getFirst().equals(UNNAMED_CALL)) // It may be one of the library's own.
                .findFirst()
                .orElseGet(() -> fold(main));
    }

    private List<String> fold(List<Frame> frames) {
        List<String> names = new ArrayList<>();
        int call = outermostMpiCall(frames);
        if (call >= 0) {
            Frame outermost = frames.get(call);
            long caller = call + 1 < frames.size() ? frames.get(call + 1).address() : 0;
            names.add(about(outermost)
                    .mpiName
                    .or(() -> mpiName(callees.computeIfAbsent(caller, callee::apply), about(outermost).inMpi))
                    .orElse(UNNAMED_CALL));
        }
        for (int i = call >= 0 ? call + 1 : entryOfInnermostLibrary(frames); i < frames.size(); i++) {
            String name = name(frames.get(i), i == 0);
            if (about(frames.get(i)).startsUp) {
                break;
            }
            if (names.isEmpty() || !names.getLast().equals(name)) {
                names.add(name);
            }
            if (MAIN.contains(name)) {
                break;
            }
        }
        if (names.size() > 1 && names.getLast().startsWith("libc.so")) { // The C library's unnamed start-up code.
            names.removeLast();
        }
        if (names.size() > MOST_FRAMES) {
            names.subList(MOST_FRAMES - 2, names.size() - 1).clear();
            names.add(MOST_FRAMES - 2, "...");
        }
        return names;
    }

    /** The outermost frame that is an MPI call, or lies in an MPI library and is all that is left of one. */
    private int outermostMpiCall(List<Frame> frames) {
        int index = frames.size() - 1;
        while (index >= 0 && about(frames.get(index)).mpiName.isEmpty() && !isCallIntoMpi(frames, index)) {
            index--;
        }
        return index;
    }

    /** A thread that the library has started for itself was not called from anywhere. */
    private boolean isCallIntoMpi(List<Frame> frames, int index) {
        return about(frames.get(index)).inMpi
                && index + 1 < frames.size()
                && module(frames.get(index + 1))
                        .filter(caller -> !MemoryMap.isMpiLibrary(caller.fileName())
                                && !caller.fileName().startsWith("libc.")
                                && !caller.fileName().startsWith("libpthread"))
                        .isPresent();
    }

    private Known about(Frame frame) {
        Known it = known.get(frame);
        if (it == null) {
            Optional<MemoryMap.Region> module = map.moduleAt(frame.address());
            boolean inMpi =
                    module.isPresent() && MemoryMap.isMpiLibrary(module.get().fileName());
            it = new Known(
                    module,
                    inMpi,
                    mpiName(frame.function(), inMpi),
                    START_UP.matcher(frame.function()).matches());
            known.put(frame, it);
        }
        return it;
    }

    private static Optional<String> mpiName(String function, boolean inMpi) {
        Matcher call = MPI_CALL.matcher(function);
        boolean isCall = call.matches()
                && (!function.startsWith("o") || call.group(2) != null) // Open MPI's Fortran layer, not its insides.
                && (RESERVED.matcher(function).matches() || inMpi);
        return isCall
                ? Optional.of("MPI_" + Ascii.toUpperCase(call.group(1).charAt(0))
                        + Ascii.toLowerCase(call.group(1).substring(1)))
                : Optional.empty();
    }

    /** The outermost of the innermost frames that lie in one library, or in the kernel's code for reading clocks. */
    private int entryOfInnermostLibrary(List<Frame> frames) {
        int entry = 0;
        while (entry + 1 < frames.size() && isFoldedInto(frames.get(entry), frames.get(entry + 1))) {
            entry++;
        }
        return entry;
    }

    private boolean isFoldedInto(Frame inner, Frame outer) {
        Optional<MemoryMap.Region> library = module(inner);
        if (library.isEmpty()) {
            return map.at(inner.address())
                    .filter(region -> region.name().equals("[vdso]"))
                    .isPresent();
        }
        String name = library.get().name();
        return !name.equals(program)
                && module(outer).filter(other -> other.name().equals(name)).isPresent();
    }

    /** A stripped program's calls are told apart by their offsets, which the innermost frame's would only blur. */
    private String name(Frame frame, boolean innermost) {
        if (!frame.function().isEmpty()) {
            return frame.function();
        }
        return module(frame)
                .map(module -> module.name().equals(program) && !innermost
                        ? module.fileName() + "+0x" + Long.toHexString(frame.address() - module.start())
                        : module.fileName())
                .orElse("?");
    }

    private Optional<MemoryMap.Region> module(Frame frame) {
        return about(frame).module;
    }
}
