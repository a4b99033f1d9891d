package jlaunch.it;

import java.util.List;

/** How a script ended, and what it printed. */
public record Result(int status, String stdout, String stderr) {
    /** This result, or a failed test that shows all of it if the status is not 0. */
    public Result succeeded() {
        if (status != 0) {
            throw new AssertionError("the script failed: " + this);
        }
        return this;
    }

    /** As {@link #succeeded}, and stderr must be empty. */
    public Result succeededQuietly() {
        if (!stderr.isEmpty()) {
            throw new AssertionError("the script wrote to stderr: " + this);
        }
        return succeeded();
    }

    /** The lines of stdout. */
    public List<String> lines() {
        return stdout.lines().toList();
    }

    @Override
    public String toString() {
        return "status " + status + "\n--- stdout\n" + stdout + "--- stderr\n" + stderr;
    }
}
