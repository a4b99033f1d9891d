package jlaunch.core.mpi;

import java.util.HashMap;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.platform.linux.Proc;

/** Open MPI's parameter files. A variable overrides them, so jlaunch must know what they say before it sets one. */
public final class McaFiles {
    private McaFiles() {}

    /** The parameters of the installation that a {@code libmpi} belongs to. */
    public static Map<String, String> ofSite(String library) {
        String directory = SharedLibraries.directoryOf(library);
        Map<String, String> parameters = new HashMap<>();
        boolean debian = directory.startsWith("/usr/lib/") || directory.startsWith("/lib/");
        read((debian ? "/etc/openmpi" : directory + "/../etc") + "/openmpi-mca-params.conf", parameters);
        if (directory.startsWith("/usr/lib64/openmpi")) { // Red Hat's.
            read("/etc/openmpi-x86_64/openmpi-mca-params.conf", parameters);
            read("/etc/openmpi-aarch64/openmpi-mca-params.conf", parameters);
        }
        return parameters;
    }

    public static Map<String, String> ofUser(Environment environment) {
        Map<String, String> parameters = new HashMap<>();
        environment.get("HOME").ifPresent(home -> read(home + "/.openmpi/mca-params.conf", parameters));
        return parameters;
    }

    private static void read(String path, Map<String, String> parameters) {
        for (String line : Proc.text(path).lines().toList()) {
            int equals = line.indexOf('=');
            if (equals > 0 && !line.strip().startsWith("#")) {
                int end = line.indexOf('#', equals);
                parameters.put(
                        line.substring(0, equals).strip(),
                        line.substring(equals + 1, end < 0 ? line.length() : end)
                                .replace(" ", "")
                                .strip());
            }
        }
    }
}
