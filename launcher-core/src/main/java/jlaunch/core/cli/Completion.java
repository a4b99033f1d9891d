package jlaunch.core.cli;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jlaunch.api.Words;

/** The option table as completion for bash and zsh: options, then their values, then a program, then its arguments. */
final class Completion {
    private static final String BASH = """
            # Completion for jlaunch, made by jlaunch --help=bash.
            _jlaunch() {
              local words word values=0 option='' program='' line=${COMP_LINE:0:COMP_POINT}
              read -ra words <<<"${line% *}" # Not COMP_WORDS, which splits a:4 and NAME=VALUE.
              for word in "${words[@]:1}"; do
                if ((values)); then
                  [[ $word == *=* ]] && values=0 || values=$((values - 1))
                elif [[ $word == : ]]; then
                  program=''
                elif [[ $program || $word != -* ]]; then
                  program=$word
                else
                  option=${word#-} option=${option#-}
                  case $option in
                    @ONE@) values=1 ;;
                    @TWO@) values=2 ;;
                  esac
                fi
              done
              COMPREPLY=()
              if ((values)); then
                case $option in
                  @FILES@) compopt -o default ;;
                  @DIRECTORIES@) compopt -o dirnames ;;
                  @HOSTS@) mapfile -t COMPREPLY < <(compgen -A hostname -- "$2") ;;
                esac
              elif [[ $program ]]; then
                compopt -o default
              elif [[ $2 == -* ]]; then
                mapfile -t COMPREPLY < <(compgen -W '@OPTIONS@' -- "$2")
              else
                compopt -o filenames
                mapfile -t COMPREPLY < <(compgen -c -- "$2")
              fi
            }
            complete -F _jlaunch jlaunch
            """;

    /** What a value is completed from, with zsh's function for it. */
    private enum Source {
        FILES("_files"),
        DIRECTORIES("_files -/"),
        HOSTS("_hosts"),
        NOTHING(" ");

        final String zsh;

        Source(String zsh) {
            this.zsh = zsh;
        }

        static Source of(String values) {
            return switch (values) {
                case "FILE", "PATH", "PROGRAM" -> FILES;
                case "DIR", "DIRS" -> DIRECTORIES;
                case "HOSTS" -> HOSTS;
                default -> NOTHING;
            };
        }
    }

    private Completion() {}

    static String bash() {
        String script = BASH.replace("@ONE@", pattern(option -> option.arity() == 1))
                .replace("@TWO@", pattern(option -> option.arity() == 2))
                .replace("@OPTIONS@", String.join(" ", spellings(_ -> true)));
        for (Source source : Source.values()) {
            script = script.replace("@" + source + "@", pattern(option -> Source.of(option.values) == source));
        }
        return script;
    }

    static String zsh() {
        StringBuilder script = new StringBuilder("#compdef jlaunch\n# Made by jlaunch --help=zsh.\n_arguments -S \\\n");
        for (Option option : Option.values()) {
            for (String spelling : option.spellings()) {
                script.append("  " + Words.forShell(List.of(zshSpecification(option, spelling))) + " \\\n");
            }
        }
        return script + "  '(-)1:program:_command_names -e' '*::arguments:_normal'\n";
    }

    private static String zshSpecification(Option option, String spelling) {
        String help = option.help.replace("[", "\\[").replace("]", "\\]");
        StringBuilder text = new StringBuilder("*" + spelling + "[" + help + "]");
        for (int i = 0; i < option.arity(); i++) {
            text.append(":" + Words.of(option.values).get(i).replace(":", "\\:") + ":" + Source.of(option.values).zsh);
        }
        return text.toString();
    }

    /** A pattern for {@code case}, which matches the options' names without their dashes. */
    private static String pattern(Predicate<Option> wanted) {
        return spellings(wanted).stream()
                .map(spelling -> spelling.substring(spelling.startsWith("--") ? 2 : 1))
                .collect(Collectors.joining("|"));
    }

    private static List<String> spellings(Predicate<Option> wanted) {
        return Arrays.stream(Option.values())
                .filter(wanted)
                .flatMap(option -> option.spellings().stream())
                .toList();
    }
}
