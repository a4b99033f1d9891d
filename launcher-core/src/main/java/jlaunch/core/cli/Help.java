package jlaunch.core.cli;

import com.google.common.base.Strings;

/** The option table as {@code --help} prints it. */
final class Help {
    private static final int COLUMN = 30;

    private Help() {}

    static String text(String format) {
        StringBuilder text = new StringBuilder("""
                Usage: jlaunch [OPTIONS] PROGRAM [ARGUMENTS] [: [OPTIONS] PROGRAM [ARGUMENTS]]...

                Runs an MPI job on this machine, over ssh, or in a batch job's allocation.
                """);
        for (Option.Section section : Option.Section.values()) {
            if (section.ordinal() < Option.Section.HARMLESS.ordinal()) {
                text.append("\n").append(section.title).append(":\n");
                for (Option option : Option.values()) {
                    if (option.section == section) {
                        String usage = option.spelling() + " " + option.values;
                        text.append("  " + Strings.padEnd(usage, COLUMN, ' ') + " " + option.help + "\n");
                    }
                }
            }
        }
        return text.toString();
    }
}
