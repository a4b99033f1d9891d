package jlaunch.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * This test run's directory, which every user can read, at the same path on this machine and on every node. It holds a
 * copy of the distribution and of src/it/resources, the scripts and the compiled programs, and is removed on exit.
 */
public final class Stage {
    public static final Path DIRECTORY =
            Machine.CACHE.resolve("runs/" + ProcessHandle.current().pid());

    /** The copy of target/jlaunch. */
    public static final Path DISTRIBUTION = DIRECTORY.resolve("jlaunch");

    /** The copy of src/it/resources. */
    public static final Path RESOURCES = DIRECTORY.resolve("resources");

    private static final AtomicInteger SCRIPTS = new AtomicInteger();
    private static final Map<String, Path> PROGRAMS = new ConcurrentHashMap<>();

    static {
        Machine.run("bash", "-ec", """
                        for old in "${2%/*}"/*; do [ -d "/proc/${old##*/}" ] || rm -rf "$old"; done
                        rm -rf "$2"
                        mkdir -p "$2"/{scripts,programs,home}
                        cp -a "$1/target/jlaunch" "$1/src/it/resources" "$2"
                        chmod -R a+rX "$2"
                        chmod 1777 "$2/home"
                        """, "stage", Machine.REPOSITORY.toString(), DIRECTORY.toString())
                .succeeded();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Machine.run("rm", "-rf", DIRECTORY.toString())));
    }

    private Stage() {}

    /** Saves a text and returns its path. */
    public static Path save(String text) {
        try {
            return Files.writeString(DIRECTORY.resolve("scripts/" + SCRIPTS.incrementAndGet()), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compiles, once, a C file that needs no MPI, named from src/it/resources. */
    public static Path compile(String source) {
        return program(source, "plain", file -> List.of("gcc", file));
    }

    /** Compiles a C file once for each {@code variant}, with the command that {@code compiler} gives for its path. */
    static Path program(String source, String variant, Function<String, List<String>> compiler) {
        String name = source.replaceFirst("\\.c$", "").replace('/', '-') + "-" + variant;
        return PROGRAMS.computeIfAbsent(name, _ -> {
            Path program = DIRECTORY.resolve("programs").resolve(name);
            List<String> command =
                    new ArrayList<>(compiler.apply(RESOURCES.resolve(source).toString()));
            command.addAll(List.of("-O1", "-Wall", "-pthread", "-o", program.toString()));
            Machine.run(command).succeeded();
            return program;
        });
    }

    /** A shell, given a way to run a command line as the right user in the right place. */
    static Shell shell(Function<List<String>, Result> executor) {
        return (script, limit) -> {
            long start = System.nanoTime();
            Result result = executor.apply(List.of(
                    RESOURCES.resolve("shell/enter").toString(),
                    Double.toString(limit.toMillis() / 1000.0),
                    save(script).toString()));
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
                throw new AssertionError("still running after " + limit + ":\n" + script + "\n" + result);
            }
            return result;
        };
    }
}
