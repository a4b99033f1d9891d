package jlaunch.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The machine that runs the tests: its directories, and commands run as the test's own user. */
public final class Machine {
    public static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

    public static final Path REPOSITORY =
            Path.of(Objects.requireNonNull(System.getProperty("jlaunch.root"), "the property jlaunch.root"));

    /** Root's home is closed to the users that run the scripts. scripts/test makes the same choice. */
    public static final Path CACHE =
            IS_ROOT ? Path.of("/var/cache/jlaunch") : Path.of(System.getProperty("user.home"), ".cache/jlaunch");

    private Machine() {}

    public static Result run(String... command) {
        return run(List.of(command));
    }

    public static Result run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command).start();
            process.getOutputStream().close();
            CompletableFuture<String> stderr =
                    CompletableFuture.supplyAsync(() -> read(process.getErrorStream()), Thread.ofPlatform()::start);
            String stdout = read(process.getInputStream());
            return new Result(process.onExit().join().exitValue(), stdout, stderr.join());
        } catch (IOException e) {
            throw new UncheckedIOException("scripts/test installs what the tests need", e);
        }
    }

    private static String read(InputStream stream) {
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
