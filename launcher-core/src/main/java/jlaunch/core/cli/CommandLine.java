package jlaunch.core.cli;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;

/**
 * mpiexec's grammar: {@code OPTIONS PROGRAM ARGUMENTS [: OPTIONS PROGRAM ARGUMENTS]...}. An option for the whole job
 * may stand before any of the programs, and {@code --} ends the options of one.
 */
public record CommandLine(Options global, List<Segment> segments) {
    /** One program with its own options. */
    public record Segment(Options options, List<String> command) {}

    public static CommandLine parse(List<String> words, Environment environment) {
        Parser parser = new Parser();
        parser.parse(words);
        if (!parser.local.isEmpty() && !parser.segments.isEmpty()) {
            throw LaunchException.input(parser.local.getFirst().spelled() + " is not followed by a program");
        }
        parser.global.addAll(parser.local); // With no program at all, a mode may still want them.
        return new CommandLine(new Options(parser.global, environment), parser.segments);
    }

    private static final class Parser {
        final List<Given> global = new ArrayList<>();
        final List<Segment> segments = new ArrayList<>();
        List<Given> local = new ArrayList<>();
        boolean inFile;

        void parse(List<String> words) {
            int next = 0;
            while (next < words.size()) {
                String word = words.get(next);
                if (word.equals(":")) {
                    throw LaunchException.input("a program is missing before ':'");
                } else if (word.equals("--") || !word.startsWith("-")) {
                    next = program(words, word.equals("--") ? next + 1 : next);
                } else {
                    next = option(words, next);
                }
            }
        }

        private int program(List<String> words, int start) {
            boolean kept = global.stream().anyMatch(given -> given.option() == Option.KEEP);
            int colon = kept ? -1 : words.subList(start, words.size()).indexOf(":");
            int end = colon < 0 ? words.size() : start + colon;
            if (end == start || (end == words.size() - 1 && !inFile)) {
                throw LaunchException.input(
                        "a program is missing after '" + words.get(end == start ? start - 1 : end) + "'");
            }
            segments.add(new Segment(
                    new Options(local, Environment.fromEntries(List.of())), List.copyOf(words.subList(start, end))));
            local = new ArrayList<>();
            return end + 1;
        }

        private int option(List<String> words, int at) {
            String word = words.get(at);
            int equals = word.indexOf('=');
            String spelled = equals < 0 ? word : word.substring(0, equals);
            Option option = Option.named(spelled.substring(spelled.startsWith("--") ? 2 : 1))
                    .orElseThrow(() -> unknown(spelled));
            if (option.section == Option.Section.REFUSED) {
                throw LaunchException.input(spelled + " is not supported: " + option.help);
            }
            List<String> values = new ArrayList<>();
            if (equals >= 0) {
                if (option.values.isEmpty()) {
                    throw LaunchException.input(spelled + " takes no value");
                }
                values.add(word.substring(equals + 1));
            }
            int next = at + 1;
            while (values.size() < option.arity()) {
                if (values.size() == 1 && values.getFirst().indexOf('=') > 0) {
                    String pair = values.removeFirst();
                    values.add(pair.substring(0, pair.indexOf('=')));
                    values.add(pair.substring(pair.indexOf('=') + 1));
                } else if (next < words.size()) {
                    values.add(words.get(next++));
                } else {
                    throw LaunchException.input(spelled + " must be followed by " + option.values);
                }
            }
            add(new Given(option, spelled, values));
            return next;
        }

        private void add(Given given) {
            if (given.option() == Option.CONFIG_FILE) {
                if (inFile) {
                    throw LaunchException.input("a config file cannot name another");
                }
                inFile = true;
                TextFile.read("config file", given.value()).forEachLine(line -> parse(ShellWords.split(line)));
                inFile = false;
            } else if (given.option().isPerProgram() && !(given.option() == Option.EXPORT && segments.isEmpty())) {
                local.add(given);
            } else {
                global.add(given);
            }
        }

        private static LaunchException unknown(String spelled) {
            List<String> known = new ArrayList<>();
            for (Option option : Option.values()) {
                if (option.section != Option.Section.REFUSED) {
                    option.spellings()
                            .forEach(name -> known.add(CharMatcher.is('-').trimLeadingFrom(name)));
                }
            }
            String nearest = Words.nearest(CharMatcher.is('-').trimLeadingFrom(spelled), known);
            String dashes = Option.named(nearest).orElseThrow().spellings().contains("-" + nearest) ? "-" : "--";
            return LaunchException.input("there is no option " + Words.excerpt(spelled) + "; the nearest is " + dashes
                    + nearest + ", and --help lists them all");
        }
    }
}
