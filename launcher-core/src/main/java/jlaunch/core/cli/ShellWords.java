package jlaunch.core.cli;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import org.jspecify.annotations.Nullable;

/**
 * Splits a line as a shell would, by blanks, quotes and backslashes, up to a {@code #} comment. Nothing is expanded or
 * run: {@code $HOME} and {@code *} stay as they are. What would be a pipe, list or redirection is refused, because
 * handing it to the program as an argument is never what was meant. Only a {@link Command} may redirect its stdin.
 */
public final class ShellWords {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final CharMatcher IN_NAME = CharMatcher.inRange('A', 'Z')
            .or(CharMatcher.inRange('a', 'z'))
            .or(DIGIT)
            .or(CharMatcher.is('_'));

    /**
     * What a shell calls a simple command.
     *
     * @param variables the {@code NAME=value} words at its start
     * @param input the file after {@code <}
     */
    public record Command(List<String> variables, List<String> words, Optional<String> input) {
        /** The same however the line is spaced, quoted or commented. */
        public String text() {
            StringBuilder text = new StringBuilder();
            for (String variable : variables) {
                int value = variable.indexOf('=') + 1;
                text.append(variable, 0, value).append(Words.forShell(List.of(variable.substring(value))));
                text.append(' ');
            }
            text.append(Words.forShell(words));
            input.ifPresent(file -> text.append(" <").append(Words.forShell(List.of(file))));
            return text.toString();
        }
    }

    private final String line;
    private final boolean isCommand;
    private final List<String> variables = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private @Nullable String input;
    private boolean awaitsInput;

    /** Where the word that is being read starts in the line; -1 between words. */
    private int start = -1;

    private ShellWords(String line, boolean isCommand) {
        this.line = line;
        this.isCommand = isCommand;
        read();
    }

    public static List<String> split(String line) {
        return new ShellWords(line, false).words;
    }

    public static Command command(String line) {
        ShellWords read = new ShellWords(line, true);
        return new Command(read.variables, read.words, Optional.ofNullable(read.input));
    }

    /** Whether text has {@code NAME=} at this place. */
    static boolean isAssignment(String text, int at) {
        int end = at;
        while (end < text.length() && IN_NAME.matches(text.charAt(end))) {
            end++;
        }
        return end > at && text.startsWith("=", end) && !DIGIT.matches(text.charAt(at));
    }

    private void read() {
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (quote == 0 && (c == ' ' || c == '\t')) {
                endWord();
                continue;
            } else if (quote == 0 && c == '#' && start < 0) {
                break;
            } else if (quote == 0 && (c == '|' || c == '&' || c == ';' || c == '<' || c == '>')) {
                operator(i);
                continue;
            }
            start = start < 0 ? i : start;
            if (c == '\\' && quote != '\'') {
                if (++i == line.length()) {
                    throw LaunchException.input("the line ends in a backslash; a launch must be on one line");
                }
                boolean escapes = quote == 0 || "\"\\$`".indexOf(line.charAt(i)) >= 0;
                word.append(escapes ? "" : "\\").append(line.charAt(i));
            } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw LaunchException.input("the quote " + quote + " is not closed");
        }
        endWord();
        if (awaitsInput) {
            throw LaunchException.input("'<' must be followed by a file");
        }
    }

    private void operator(int at) {
        char c = line.charAt(at);
        boolean ofDescriptor = start >= 0 && DIGIT.matchesAllOf(line.substring(start, at));
        endWord();
        if (c != '<' || !isCommand || ofDescriptor || awaitsInput || line.startsWith("(", at + 1)) {
            throw LaunchException.input(
                    "no shell reads this line, so '" + c + "' means nothing; quote it, or use sh -c '...'");
        } else if (input != null) {
            throw LaunchException.input("stdin can come from only one file");
        }
        awaitsInput = true;
    }

    private void endWord() {
        if (start < 0) {
            return;
        }
        if (awaitsInput) {
            input = word.toString();
        } else {
            (isCommand && words.isEmpty() && isAssignment(line, start) ? variables : words).add(word.toString());
        }
        awaitsInput = false;
        word.setLength(0);
        start = -1;
    }
}
