package jlaunch.core.job;

import java.util.ArrayList;
import java.util.List;
import jlaunch.core.fabric.LibraryMessages;

/** A job's first failure, which alone decides its exit status, and what else is worth saying about it. */
final class Verdict {
    private final List<String> messages = new ArrayList<>();
    private String hint = "";
    private int status;
    private boolean failed;

    /** Records a failure, unless there has been one. An empty message says nothing. */
    void fail(int exitStatus, String message) {
        if (!failed) {
            failed = true;
            status = exitStatus;
            add(message);
        }
    }

    void add(String message) {
        if (!message.isEmpty() && !messages.contains(message)) {
            messages.add(message);
        }
    }

    /** Keeps the first hint, for the case of a failure. */
    void hint(String text) {
        hint = hint.isEmpty() ? text : hint;
    }

    boolean hasFailed() {
        return failed;
    }

    Outcome outcome(String stderrTail, boolean interrupted) {
        if (failed) {
            add(hint);
            LibraryMessages.explain(stderrTail).forEach(this::add);
        }
        return new Outcome(status, List.copyOf(messages), stderrTail, interrupted);
    }
}
