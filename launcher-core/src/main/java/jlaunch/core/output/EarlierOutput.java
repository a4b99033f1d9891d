package jlaunch.core.output;

import java.io.File;
import java.nio.file.Files;

/** Keeps what an earlier run wrote to a file, as {@code NAME.1}, {@code NAME.2} and so on; the highest is the latest. */
final class EarlierOutput {
    private EarlierOutput() {}

    /**
     * Renames a file that has content. A link, which may lead to a stream, stays, and so does a file that cannot be
     * renamed; the caller then adds to it. One at a time, or two could be given the same number.
     */
    static void setAside(String path) {
        File file = new File(path);
        if (file.length() > 0 && file.isFile() && !Files.isSymbolicLink(file.toPath())) {
            synchronized (EarlierOutput.class) {
                boolean _ = file.renameTo(new File(path + "." + freeNumber(path)));
            }
        }
    }

    /** By halving, as every task of a large run may name the same file. */
    private static int freeNumber(String path) {
        int free = 1;
        while (new File(path + "." + free).exists()) {
            free *= 2;
        }
        for (int step = free / 4; step > 0; step /= 2) {
            free -= new File(path + "." + (free - step)).exists() ? 0 : step;
        }
        return free;
    }
}
