package jlaunch.core.mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Words;

/**
 * The format that the libraries' parameter files share: {@code name = value}, and comments from {@code #}. Open MPI's
 * may also say {@code --mca name value}. Any other line is the library's to judge, and UCX's sections count whichever
 * processor they are for: a setting too many only makes jlaunch hold back.
 */
final class ParameterFile {
    private ParameterFile() {}

    static Map<String, String> parse(String text) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String whole : text.lines().toList()) {
            int comment = whole.indexOf('#');
            String line = (comment < 0 ? whole : whole.substring(0, comment)).strip();
            int equals = line.indexOf('=');
            if (line.startsWith("-")) {
                List<String> words = Words.of(line);
                for (int i = 0; i + 2 < words.size(); i++) {
                    if (words.get(i).equals("-mca") || words.get(i).equals("--mca")) {
                        values.put(words.get(i + 1), words.get(i + 2));
                    }
                }
            } else if (equals > 0 && !line.startsWith(";")) {
                values.put(
                        line.substring(0, equals).strip(),
                        line.substring(equals + 1).strip());
            }
        }
        return values;
    }
}
