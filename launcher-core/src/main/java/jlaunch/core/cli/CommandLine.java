package jlaunch.core.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;

/**
 * mpiexec's grammar: {@code OPTIONS PROGRAM ARGUMENTS [: OPTIONS PROGRAM ARGUMENTS]...}. An option for the whole job
 * may stand before any of the programs, and {@code --} ends the options of one.
 */
public record CommandLine(Options global, List<Segment> segments) {
    /** One program with its own options, from the command line itself or from a config file. */
    public record Segment(Options options, List<String> command, boolean fromFile) {
        Segment with(Options others) {
            return new Segment(others, command, fromFile);
        }
    }

    public static CommandLine parse(List<String> words, Environment environment) {
        Parser parser = new Parser();
        parser.parse(words);
        if (!parser.local.isEmpty() && !parser.segments.isEmpty()) {
            throw LaunchException.input(parser.local.getFirst().spelled() + " is not followed by a program");
        }
        parser.global.addAll(parser.local); // With no program at all, a mode may still want them.
        parser.shareOutHostFiles();
        return new CommandLine(new Options(parser.global, environment), parser.segments);
    }

    /** Words that are all options. Those from a file cannot name another file of options. */
    static List<Given> options(List<String> words, boolean fromFile) {
        Parser parser = new Parser();
        parser.inFile = fromFile;
        parser.parse(words);
        if (!parser.segments.isEmpty()) {
            String word = parser.segments.getFirst().command.getFirst();
            throw LaunchException.input(Words.excerpt(word) + " is not an option");
        }
        parser.global.addAll(parser.local);
        return parser.global;
    }

    private static final class Parser {
        // Each program is read together with all of the common options, so the two multiply.
        private static final int MOST_PROGRAMS = 16_384;
        private static final int MOST_COMMON_OPTIONS = 1024;

        final List<Given> global = new ArrayList<>();
        final List<Segment> segments = new ArrayList<>();
        final Map<Integer, Given> hostFiles = new LinkedHashMap<>();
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
                checkLimit(segments.size(), MOST_PROGRAMS, "programs");
                checkLimit(global.size(), MOST_COMMON_OPTIONS, "options for all programs");
            }
        }

        private static void checkLimit(int count, int most, String what) {
            if (count > most) {
                throw LaunchException.input("there are more than the limit of " + most + " " + what);
            }
        }

        /** A host file is for the whole job, unless several programs have one each. */
        void shareOutHostFiles() {
            if (hostFiles.size() < 2 || hostFiles.containsKey(segments.size())) {
                return;
            }
            global.removeIf(given -> given.option() == Option.HOST_FILE);
            hostFiles.forEach((index, file) -> {
                Segment segment = segments.get(index);
                segments.set(index, segment.with(segment.options.over(List.of(file))));
            });
        }

        private int program(List<String> words, int start) {
            boolean kept = global.stream().anyMatch(given -> given.option() == Option.KEEP);
            int colon = kept ? -1 : words.subList(start, words.size()).indexOf(":");
            int end = colon < 0 ? words.size() : start + colon;
            if (end == start) {
                throw LaunchException.input("a program is missing after '" + words.get(start - 1) + "'");
            }
            Options own = new Options(local, Environment.fromEntries(List.of()));
            segments.add(new Segment(own, List.copyOf(words.subList(start, end)), inFile));
            local = new ArrayList<>();
            return end + 1;
        }

        private int option(List<String> words, int at) {
            String word = words.get(at);
            int equals = word.indexOf('=');
            String spelled = equals < 0 ? word : word.substring(0, equals);
            String name = spelled.substring(spelled.startsWith("--") ? 2 : 1);
            List<String> values = new ArrayList<>(equals < 0 ? List.of() : List.of(word.substring(equals + 1)));
            Optional<Option> own = Option.named(name);
            if (own.isPresent()) {
                int next = operands(words, at, own.get().values, own.get().arity(), values);
                add(new Given(own.get(), spelled, values));
                return next;
            }
            PeerSettings.Row row = PeerSettings.option(name).orElseThrow(() -> unknown(spelled));
            int next = row.kind() == PeerSettings.Kind.REFUSED
                    ? at + 1
                    : operands(words, at, row.values(), row.arity(), values);
            PeerSettings.ofOption(spelled, name, values.isEmpty() ? "" : values.getFirst())
                    .forEach(this::add);
            return next;
        }

        /** Fills the values up from the words that follow an option, and returns the index of the next. */
        private static int operands(List<String> words, int at, String wanted, int arity, List<String> values) {
            String spelled = Splitter.on('=').splitToList(words.get(at)).getFirst();
            if (wanted.isEmpty() && !values.isEmpty()) {
                throw LaunchException.input(spelled + " takes no value");
            }
            int next = at + 1;
            while (values.size() < arity) {
                if (values.size() == 1 && values.getFirst().indexOf('=') > 0) {
                    String pair = values.removeFirst();
                    values.add(pair.substring(0, pair.indexOf('=')));
                    values.add(pair.substring(pair.indexOf('=') + 1));
                } else if (next < words.size()) {
                    values.add(words.get(next++));
                } else {
                    throw LaunchException.input(spelled + " must be followed by " + wanted);
                }
            }
            return next;
        }

        private void add(Given given) {
            if (inFile && (given.option() == Option.CONFIG_FILE || given.option() == Option.TUNE)) {
                throw LaunchException.input("a config file cannot name another");
            } else if (given.option() == Option.CONFIG_FILE) {
                inFile = true;
                OptionFiles.forEachLine(OptionFiles.read("config file", given.value()), this::parse);
                inFile = false;
            } else if (given.option() == Option.TUNE) {
                global.addAll(0, given.read(OptionFiles::tuning));
            } else if (given.option().isPerProgram() && !(given.option() == Option.EXPORT && segments.isEmpty())) {
                local.add(given);
            } else {
                global.add(given);
                if (given.option() == Option.HOST_FILE) {
                    hostFiles.put(segments.size(), given);
                }
            }
        }

        private static LaunchException unknown(String spelled) {
            List<String> known = new ArrayList<>();
            for (Option option : Option.values()) {
                option.spellings().forEach(name -> known.add(CharMatcher.is('-').trimLeadingFrom(name)));
            }
            String nearest = Words.nearest(CharMatcher.is('-').trimLeadingFrom(spelled), known);
            String dashes = Option.named(nearest).orElseThrow().spellings().contains("-" + nearest) ? "-" : "--";
            return LaunchException.input("there is no option " + Words.excerpt(spelled) + "; the nearest is " + dashes
                    + nearest + ", and --help lists them all");
        }
    }
}
