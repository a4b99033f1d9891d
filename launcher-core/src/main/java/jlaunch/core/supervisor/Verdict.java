package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.List;
import jlaunch.core.fabric.LibraryMessages;
import jlaunch.core.job.Outcome;

/** A job's first failure, which alone decides its exit status, and what else is worth saying about it. */
final class Verdict {
    private final List<String> messages = new ArrayList<>();
    private String hint = "";
    private int status;
    private Cause cause = Cause.NONE;

    /** Records a failure, unless there has been one. An empty message says nothing. */
    void fail(Cause kind, int exitStatus, String message) {
        if (!hasFailed()) {
            cause = kind;
            status = exitStatus;
            add(message);
        }
    }

    void add(String message) {
        if (!message.isEmpty() && !messages.contains(message)) {
            messages.add(message);
        }
    }

    /** Adds lines below a message, if that is one of the verdict's. */
    void elaborate(String message, List<String> lines) {
        int index = messages.indexOf(message);
        if (index >= 0 && !lines.isEmpty()) {
            messages.set(index, message + "\n  " + String.join("\n  ", lines));
        }
    }

    /** Keeps the first hint, for the case of a failure. */
    void hint(String text) {
        hint = hint.isEmpty() ? text : hint;
    }

    boolean hasFailed() {
        return cause != Cause.NONE;
    }

    Cause cause() {
        return cause;
    }

    Outcome outcome(String stderrTail, boolean interrupted) {
        if (hasFailed()) {
            add(hint);
            LibraryMessages.explain(stderrTail).forEach(this::add);
        }
        return new Outcome(status, List.copyOf(messages), stderrTail, interrupted);
    }
}
