package jlaunch.core.cli;

import java.util.List;
import java.util.stream.Collectors;

/** The option table in Markdown: the whole of docs/command-reference.md. */
final class CommandReference {
    private CommandReference() {}

    static String text() {
        StringBuilder page = new StringBuilder("""
                <!-- Made by: scripts/run --help=markdown >docs/command-reference.md -->
                # Command reference

                """);
        page.append("```text\njlaunch " + Help.SYNOPSIS + "\n```\n\n" + Help.GRAMMAR);
        page.append("Defaults are in parentheses. Exit statuses are under [failures](failures.md).\n");
        page.append("More options and variables are among [other launchers' settings](other-launchers.md).\n");
        for (Option.Section section : Option.Section.values()) {
            page.append("\n## " + section.title + "\n\n");
            page.append("| Option | Effect | Also spelled | Variables |\n|---|---|---|---|\n");
            for (Option option : Help.optionsOf(section)) {
                page.append("| " + String.join(" | ", cells(option)) + " |\n");
            }
        }
        return page.toString();
    }

    private static List<String> cells(Option option) {
        List<String> spellings = option.spellings();
        return List.of(
                code(List.of(option.spelling() + Help.operands(option))),
                prose(option.help),
                code(spellings.subList(1, spellings.size())),
                code(option.variables()));
    }

    private static String code(List<String> words) {
        return words.stream().map(word -> "`" + word + "`").collect(Collectors.joining(", "));
    }

    private static String prose(String text) {
        return text.replace("<", "\\<").replace("|", "\\|");
    }
}
