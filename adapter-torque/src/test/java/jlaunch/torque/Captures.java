package jlaunch.torque;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jlaunch.api.Environment;

/** What a real Torque 6.1.2 job saw and said. */
final class Captures {
    private Captures() {}

    static String text(String ending) {
        try {
            return Resources.toString(Resources.getResource("torque-6.1.2" + ending), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Environment jobScript() {
        return Environment.fromEntries(text("-job.env").lines().toList());
    }

    /** The job script's environment, with the MOM's home and its node file moved into a folder. */
    static Environment jobScriptIn(Path home) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("aux")).resolve("0.node1"), text(".nodefile"));
        return Environment.fromEntries(text("-job.env")
                .replace("/var/spool/torque", home.toString())
                .lines()
                .toList());
    }

    /** The bytes of each "write" or each "read" of libtorque, in order. */
    static List<String> wire(String call) {
        return text("-tm-wire.txt")
                .lines()
                .filter(line -> line.startsWith(call))
                .map(line -> line.substring(line.indexOf('"') + 1, line.lastIndexOf('"')))
                .toList();
    }
}
