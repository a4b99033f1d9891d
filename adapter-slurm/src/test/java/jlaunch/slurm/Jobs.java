package jlaunch.slurm;

import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/** Job environments for tests. */
final class Jobs {
    private Jobs() {}

    /** As recorded from Slurm 22.05; the file's first line is the request. */
    static Environment recorded(String name) {
        List<String> lines = TextFile.read("job", "src/test/resources/jobs/" + name + ".env")
                .text()
                .lines()
                .toList();
        return Environment.fromEntries(lines.subList(1, lines.size()));
    }

    /** Job 7, with these NAME=value words. */
    static Environment job(String variables) {
        return Environment.fromEntries(Words.of("SLURM_JOB_ID=7 " + variables));
    }
}
