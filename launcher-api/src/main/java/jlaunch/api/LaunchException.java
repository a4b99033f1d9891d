package jlaunch.api;

import org.jspecify.annotations.Nullable;

/**
 * The one error type. Its message is printed once, at the top, after "jlaunch: ": it says what failed, where, and what
 * to do next.
 */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whose fault it is, which decides the exit status. */
    public enum Category {
        /** The command line, a file or the allocation is wrong. Nothing was started. */
        INPUT(2),
        /** A node, the scheduler or the network let the launch down. */
        SYSTEM(125);

        private final int exitStatus;

        Category(int exitStatus) {
            this.exitStatus = exitStatus;
        }

        public int exitStatus() {
            return exitStatus;
        }
    }

    private final Category category;

    private LaunchException(Category category, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
    }

    public static LaunchException input(String message) {
        return new LaunchException(Category.INPUT, message, null);
    }

    public static LaunchException system(String message) {
        return new LaunchException(Category.SYSTEM, message, null);
    }

    public static LaunchException system(String message, Throwable cause) {
        return new LaunchException(Category.SYSTEM, message, cause);
    }

    /** The same error with its position in front: a file and line, a variable, an option or a host. */
    public LaunchException at(String position) {
        return new LaunchException(category, position + ": " + reason(), getCause());
    }

    public Category category() {
        return category;
    }

    /** The message, which is never absent. */
    public String reason() {
        return String.valueOf(getMessage());
    }
}
