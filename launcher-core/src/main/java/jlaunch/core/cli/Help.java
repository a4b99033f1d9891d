package jlaunch.core.cli;

import com.google.common.base.Strings;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** The option table as {@code --help} prints it, and the words that its other formats share. */
final class Help {
    static final String SYNOPSIS = "[OPTIONS] PROGRAM [ARGUMENTS] [: [OPTIONS] PROGRAM [ARGUMENTS]]...";
    static final String PURPOSE = "Runs an MPI job on this machine, over ssh, or in a batch job's allocation.";
    static final String GRAMMAR = """
            Programs separated by a colon form one MPI world. Options end at the program's name or at a double dash.
            Each option works with one dash or two, and takes its value as the next word or after an equals sign.
            A value in brackets is optional. Variables are read, in the order listed, when their option is not given.
            A TIME is in seconds, or like 10m, 1h30m or 01:00:00.
            """;

    private static final int COLUMN = 30;

    private Help() {}

    static String text(String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "" -> summary();
            case "markdown" -> CommandReference.text();
            case "others" -> PeerReference.text();
            case "man" -> ManualPage.text();
            case "bash" -> Completion.bash();
            case "zsh" -> Completion.zsh();
            default ->
                throw LaunchException.input(
                        "the formats are markdown, man, bash, zsh and others, not " + Words.excerpt(format));
        };
    }

    static List<Option> optionsOf(Option.Section section) {
        return Arrays.stream(Option.values())
                .filter(option -> option.section == section)
                .toList();
    }

    /** What follows the option's name: {@code " N"}, {@code "[=json]"} or nothing. */
    static String operands(Option option) {
        return option.arity() > 0 ? " " + option.values : option.values.replace("[", "[=");
    }

    private static String summary() {
        StringBuilder text = new StringBuilder("Usage: jlaunch " + SYNOPSIS + "\n\n" + PURPOSE + "\n");
        for (Option.Section section : Option.Section.values()) {
            text.append("\n").append(section.title).append(":\n");
            for (Option option : optionsOf(section)) {
                String usage = option.spelling() + operands(option);
                text.append("  " + Strings.padEnd(usage, COLUMN, ' ') + " " + option.help + "\n");
            }
        }
        return text + "\n'man jlaunch' and --help=markdown add other launchers' spellings and variables.\n";
    }
}
