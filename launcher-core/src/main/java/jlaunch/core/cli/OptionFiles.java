package jlaunch.core.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.site.Site;

/** Files that hold options: config files, Hydra's defaults, and Open MPI's tuning files. */
final class OptionFiles {
    private static final List<Option> TUNING = List.of(Option.EXPORT, Option.MCA, Option.PMIX_MCA, Option.PRTE_MCA);

    private static final int MOST_MEBIBYTES = 4;

    private OptionFiles() {}

    static TextFile read(String what, String path) {
        return TextFile.read(what, path, MOST_MEBIBYTES);
    }

    /** Passes on the words of each line. One that ends in a blank and a backslash goes on in the next. */
    static void forEachLine(TextFile file, Consumer<List<String>> action) {
        List<String> words = new ArrayList<>();
        file.forEachLine(line -> {
            boolean goesOn = line.endsWith(" \\") || line.endsWith("\t\\");
            words.addAll(ShellWords.split(goesOn ? line.substring(0, line.length() - 1) : line));
            if (!goesOn) {
                action.accept(List.copyOf(words));
                words.clear();
            }
        });
        if (!words.isEmpty()) {
            throw LaunchException.input(file.name() + " ends in a backslash");
        }
    }

    /** The defaults from the site files and {@code HYDRA_CONFIG_FILE}, the weakest first. */
    static List<Given> defaults(Site site, Environment environment) {
        List<Given> options = new ArrayList<>();
        for (Site.Defaults defaults : site.defaults()) {
            try {
                options.addAll(defaults(ShellWords.split(defaults.text()), defaults.origin()));
            } catch (LaunchException e) {
                throw e.at(defaults.origin());
            }
        }
        namedForHydra(environment).map(OptionFiles::defaults).ifPresent(options::addAll);
        return options;
    }

    /** Hydra, too, passes over a file that is missing. */
    static Optional<String> namedForHydra(Environment environment) {
        return environment.get("HYDRA_CONFIG_FILE").filter(path -> new File(path).exists());
    }

    /** A file of options that hold unless the command line or a variable says otherwise. */
    static List<Given> defaults(String path) {
        List<Given> options = new ArrayList<>();
        forEachLine(read("config file", path), words -> options.addAll(defaults(words, path)));
        return options;
    }

    /** {@code origin} goes before an option's name in later messages. */
    private static List<Given> defaults(List<String> words, String origin) {
        List<Given> options = new ArrayList<>();
        for (Given given : CommandLine.options(words, true)) {
            Option option = given.option();
            if (option.isForTheRun() ? !option.isAboutProxies() : option.isPerProgram() && option != Option.EXPORT) {
                throw LaunchException.input(given.spelled() + " cannot be a default");
            }
            options.add(new Given(option, origin + ": " + given.spelled(), given.values()));
        }
        return options;
    }

    /** The files of {@code --tune}, whose lines are {@code -x} and {@code --mca} options, or {@code KEY = VALUE}. */
    static List<Given> tuning(String paths) {
        List<Given> options = new ArrayList<>();
        for (String path : Splitter.on(',').split(paths)) {
            read("tuning file", path).forEachLine(line -> {
                List<String> pair = Splitter.on('=').limit(2).trimResults().splitToList(line);
                if (!line.startsWith("-") && pair.size() == 2) {
                    String value = CharMatcher.is('"').trimFrom(pair.get(1));
                    options.add(new Given(Option.MCA, Option.MCA.spelling(), List.of(pair.getFirst(), value)));
                    return;
                }
                List<String> words = ShellWords.split(line);
                List<Given> read = line.startsWith("-") ? CommandLine.options(words, true) : List.of();
                if (read.isEmpty() || !read.stream().allMatch(given -> TUNING.contains(given.option()))) {
                    throw LaunchException.input(Words.excerpt(line) + " is not -x, --mca or KEY = VALUE;"
                            + " Intel MPI's file goes in I_MPI_TUNING_BIN");
                }
                options.addAll(read);
            });
        }
        return options;
    }
}
