package jlaunch.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A script that provides something to this test run, says on stdout where it is, and removes it at the end of its stdin.
 * That comes however this JVM ends, and not before: hold on to the keeper.
 */
final class Keeper {
    private final Path log;
    private final Process process;

    /** Starts resources/DIRECTORY/keeper with the cache and these further arguments. */
    Keeper(String directory, String... arguments) {
        Path script = Stage.RESOURCES.resolve(directory).resolve("keeper");
        List<String> command = new ArrayList<>(List.of("setsid", script.toString(), Machine.CACHE.toString()));
        command.addAll(List.of(arguments));
        log = Stage.DIRECTORY.resolve(directory + "-keeper.log");
        try {
            process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The next line that it prints. If it has given up, the failure names what is missing and shows its log. */
    String answer(String wanted) {
        try {
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new IllegalStateException("no " + wanted + ":\n" + Files.readString(log));
            }
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
