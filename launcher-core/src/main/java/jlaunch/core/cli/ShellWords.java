package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.LaunchException;

/**
 * Splits a line as a shell would, by blanks, quotes and backslashes, up to a {@code #} comment. Nothing is expanded or
 * run: {@code $HOME} and {@code *} stay as they are. What would be a pipe, list or redirection is refused, because
 * handing it to the program as an argument is never what was meant.
 */
public final class ShellWords {
    private ShellWords() {}

    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean started = false;
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '\\' && quote != '\'') {
                if (++i == line.length()) {
                    throw LaunchException.input("the line ends in a backslash; a launch must be on one line");
                }
                boolean escapes = quote == 0 || "\"\\$`".indexOf(line.charAt(i)) >= 0;
                word.append(escapes ? "" : "\\").append(line.charAt(i));
            } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
                quote = quote == 0 ? c : 0;
            } else if (quote == 0 && (c == ' ' || c == '\t')) {
                if (started) {
                    words.add(word.toString());
                }
                word.setLength(0);
                started = false;
                continue;
            } else if (quote == 0 && c == '#' && !started) {
                break;
            } else if (quote == 0 && "|&;<>".indexOf(c) >= 0) {
                throw LaunchException.input(
                        "no shell reads this line, so '" + c + "' means nothing; quote it, or use sh -c '...'");
            } else {
                word.append(c);
            }
            started = true;
        }
        if (quote != 0) {
            throw LaunchException.input("the quote " + quote + " is not closed");
        }
        if (started) {
            words.add(word.toString());
        }
        return words;
    }
}
