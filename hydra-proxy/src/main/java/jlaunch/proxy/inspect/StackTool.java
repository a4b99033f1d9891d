package jlaunch.proxy.inspect;

import java.util.ArrayList;
import java.util.HashMap;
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

    /** After "#3": "0x55d0 name", or "0x55d0 in name (...) at file". gdb leaves the address out for inlined calls. */
    private static final Pattern FRAME = Pattern.compile("(?:0x(\\p{XDigit}{1,16}) *)?(?:in )?");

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

    Errand run(Children children, int pid, int core, int threads, long millis) {
        Spawn spawn = new Spawn(environment);
        spawn.give(CORE_FD, core);
        return Errand.run(
                children,
                spawn,
                command("/proc/" + pid + "/exe", threads),
                millis); // The file may have been rebuilt since.
    }

    /** The system's debugging files are left unread: they take most of the time, for frames that are folded away. */
    private List<String> command(String program, int threads) {
        if (!isGdb) {
            return List.of(path, "--inlines", "--debuginfo-path=.debug", "--executable=" + program, "--core=" + CORE);
        }
        List<String> words = new ArrayList<>(List.of(
                path,
                "-nx",
                "-batch",
                "-iex=set auto-load off",
                "-iex=set debug-file-directory",
                "-ex=set print frame-arguments none",
                program,
                CORE));
        for (int thread = 1; thread <= threads; thread++) { // One that fails would end "thread apply all".
            words.add("-ex=thread apply " + thread + " backtrace 256");
        }
        return words;
    }

    /** By thread, the calls in either tool's output, innermost first. A call that comes again is the same object. */
    static Map<Integer, List<Frame>> parse(String output) {
        Map<Integer, List<Frame>> threads = new LinkedHashMap<>();
        Map<String, Frame> known = new HashMap<>();
        List<Frame> frames = new ArrayList<>();
        for (int start = 0, end; (end = output.indexOf('\n', start)) >= 0; start = end + 1) {
            int blank = output.indexOf(' ', start);
            if (output.charAt(start) == '#' && blank > 0 && blank < end) {
                frames.add(known.computeIfAbsent(output.substring(blank, end).trim(), StackTool::frame));
                continue;
            }
            Matcher thread = THREAD.matcher(output.substring(start, end));
            if (thread.matches()) {
                frames = new ArrayList<>();
                threads.put(Integer.parseInt(thread.group(1)), frames);
            }
        }
        return threads;
    }

    private static Frame frame(String text) {
        Matcher parts = FRAME.matcher(text);
        parts.lookingAt();
        long address = parts.group(1) == null ? 0 : Long.parseUnsignedLong(parts.group(1), 16);
        return new Frame(address, plainName(text.substring(parts.end())));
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
