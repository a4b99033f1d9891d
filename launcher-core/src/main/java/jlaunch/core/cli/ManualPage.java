package jlaunch.core.cli;

import java.util.Locale;
import java.util.stream.Collectors;
import jlaunch.control.Version;

/** The option table as the page jlaunch(1), in roff. */
final class ManualPage {
    private static final String CLOSING = """
            .SH EXIT STATUS
            The first failure decides: a rank's own status, or 128 plus the signal that killed it.
            jlaunch's own are 2 for bad input, 124 for a time limit, 125 for a failed node, network or scheduler,
            and 126 or 127 for a program that cannot be run or found.
            .SH FILES
            .TP
            .IR /etc/jlaunch/ ", " \\(ti/.config/jlaunch/
            Site files. JLAUNCH_CONFIG names one more.
            .SH EXAMPLES
            .nf
            jlaunch \\-n 16 ./app
            jlaunch \\-hosts n1:8,n2:8 \\-genv OMP_NUM_THREADS 2 ./app
            jlaunch \\-n 1 ./master : \\-n 15 ./worker
            .fi
            .SH SEE ALSO
            The manual, in the installation's folder
            .IR share/doc/jlaunch .
            """;

    private ManualPage() {}

    static String text() {
        StringBuilder page = new StringBuilder(".TH JLAUNCH 1 \"\" \"jlaunch " + Version.NUMBER + "\"\n");
        page.append(".nh\n.ad l\n"); // A hyphen inside an option or a variable would change it.
        page.append(".SH NAME\njlaunch \\- run an MPI job\n.SH SYNOPSIS\n.B jlaunch\n" + Help.SYNOPSIS + "\n");
        page.append(".SH DESCRIPTION\n" + Help.PURPOSE + "\n" + Help.GRAMMAR);
        for (Option.Section section : Option.Section.values()) {
            page.append(".SH " + section.title.toUpperCase(Locale.ROOT) + "\n");
            Help.optionsOf(section).forEach(option -> page.append(entry(option)));
        }
        return page + CLOSING;
    }

    private static String entry(Option option) {
        String names = option.spellings().stream()
                .map(spelling -> "\\fB" + escape(spelling) + "\\fR")
                .collect(Collectors.joining(", "));
        String variables =
                option.variables().isEmpty() ? "" : ".br\nOr set " + String.join(", ", option.variables()) + "\n";
        return ".TP\n" + names + "\\fI" + Help.operands(option) + "\\fR\n\\&" + escape(option.help) + "\n" + variables;
    }

    private static String escape(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-");
    }
}
