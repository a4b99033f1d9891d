package jlaunch.proxy.inspect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jlaunch.api.Environment;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Errand;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Spawn;

/** The node's own unwinder, elfutils' {@code eu-stack} or else {@code gdb}, run on a core file. */
record StackTool(String path, boolean isGdb, List<byte[]> environment) {
    private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";
    private static final int CORE_FD = 3;
    private static final String CORE = "/proc/self/fd/" + CORE_FD;

    /** "TID 812:", or "Thread 1 (Thread 0x7f.. (LWP 812)):". */
    private static final Pattern THREAD = Pattern.compile("(?:TID |Thread .*LWP )(\\d{1,9})\\)*:");

    /** "#3 0x55d0 name", or "#3 0x55d0 in name (...) at file". gdb leaves the address out for inlined calls. */
    private static final Pattern FRAME = Pattern.compile("#\\d+ +(?:0x(\\p{XDigit}{1,16}) *)?(?:in )?(.*)");

    /** A call, as the tool names it. An unknown name is empty, and an unknown address 0. */
    record Frame(long address, String function) {}

    /** The tool must not ask a server for symbols, nor carry a library that is preloaded for the ranks. */
    static Optional<StackTool> find(Environment given) {
        Environment environment = given.keep(name -> !name.startsWith("DEBUGINFOD_") && !name.equals("LD_PRELOAD"))
                .with("LC_ALL", "C");
        ProgramSearch elfutils = ProgramSearch.find("eu-stack", ProgramSearch.pathOf(given), "/");
        if (elfutils.errno() == 0) {
            String libraries = Invocation.installation() + "/lib/offline"
                    + given.get(LIBRARY_PATH).map(path -> ":" + path).orElse("");
            return Optional.of(new StackTool(
                    elfutils.path(),
                    false,
                    environment.with(LIBRARY_PATH, libraries).entries()));
        }
        ProgramSearch gdb = ProgramSearch.find("gdb", ProgramSearch.pathOf(given), "/");
        return gdb.errno() == 0
                ? Optional.of(new StackTool(gdb.path(), true, environment.entries()))
                : Optional.empty();
    }

    String name() {
        return isGdb ? "gdb" : "eu-stack";
    }

    Errand run(Children children, int pid, int core, long millis) {
        Spawn spawn = new Spawn(environment);
        spawn.give(CORE_FD, core);
        return Errand.run(
                children, spawn, command("/proc/" + pid + "/exe"), millis); // The file may have been rebuilt since.
    }

    /** The system's debugging files are left unread: they take most of the time, for frames that are folded away. */
    private List<String> command(String program) {
        if (!isGdb) {
            return List.of(path, "--inlines", "--debuginfo-path=.debug", "--executable=" + program, "--core=" + CORE);
        }
        return List.of(
                path,
                "-nx",
                "-batch",
                "-iex=set auto-load off",
                "-iex=set debug-file-directory",
                "-ex=set print frame-arguments none",
                "-ex=thread apply all backtrace 256",
                program,
                CORE);
    }

    /** By thread, the calls in either tool's output, innermost first. */
    static Map<Integer, List<Frame>> parse(String output) {
        Map<Integer, List<Frame>> threads = new LinkedHashMap<>();
        List<Frame> frames = new ArrayList<>();
        for (String line : output.lines().toList()) {
            Matcher thread = THREAD.matcher(line);
            Matcher frame = FRAME.matcher(line);
            if (thread.matches()) {
                frames = new ArrayList<>();
                threads.put(Integer.parseInt(thread.group(1)), frames);
            } else if (frame.matches()) {
                long address = frame.group(1) == null ? 0 : Long.parseUnsignedLong(frame.group(1), 16);
                frames.add(new Frame(address, plainName(frame.group(2))));
            }
        }
        return threads;
    }

    /** Without parameters, template arguments, the symbol's version, or the compiler's marks on a copy of it. */
    private static String plainName(String text) {
        StringBuilder name = new StringBuilder();
        int depth = 0;
        for (char c : text.replace("(anonymous namespace)::", "").toCharArray()) {
            if (depth == 0 && "(@.?".indexOf(c) >= 0) {
                break;
            }
            depth += c == '<' ? 1 : 0;
            if (depth == 0) {
                name.append(c);
            }
            depth -= c == '>' && depth > 0 ? 1 : 0;
        }
        return name.toString().strip();
    }
}
