package jlaunch.torque;

import java.io.File;
import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.TextFile;

/** Where OpenPBS or PBS Pro is installed: {@code NAME=value} lines in pbs.conf, which the environment overrides. */
final class PbsConf {
    private final Environment settings;

    private PbsConf(Environment settings) {
        this.settings = settings;
    }

    static PbsConf read(Environment environment) {
        String path = environment.get("PBS_CONF_FILE").orElse("/etc/pbs.conf");
        Map<String, String> inFile = new LinkedHashMap<>();
        if (new File(path).canRead()) {
            TextFile.read("PBS configuration", path).forEachLine(line -> {
                int equals = line.indexOf('=');
                if (equals > 0) {
                    inFile.put(line.substring(0, equals), line.substring(equals + 1));
                }
            });
        }
        return new PbsConf(Environment.of(inFile).with(environment.asMap()));
    }

    String momHome() {
        return settings.get("PBS_MOM_HOME").or(() -> settings.get("PBS_HOME")).orElse("/var/spool/pbs");
    }

    /** The path of one of PBS's commands, which a job's PATH often lacks; failing that, its bare name. */
    String command(String name) {
        String path = settings.get("PBS_EXEC").orElse("/opt/pbs") + "/bin/" + name;
        return new File(path).canExecute() ? path : name;
    }
}
