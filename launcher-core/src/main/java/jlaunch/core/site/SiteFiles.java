package jlaunch.core.site;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.TextFile;

/** Finds and reads the site files: the system's, the user's, then {@code JLAUNCH_CONFIG}. YAML loads only for one. */
public final class SiteFiles {
    public static final String VARIABLE = "JLAUNCH_CONFIG";
    private static final String SYSTEM_DIRECTORY = "/etc/jlaunch";

    private SiteFiles() {}

    public static Site load(Environment environment) {
        return read(paths(environment));
    }

    /** The files that apply, in order. One that {@code JLAUNCH_CONFIG} names need not exist. */
    public static List<String> paths(Environment environment) {
        List<String> paths = new ArrayList<>(systemPaths());
        Optional<String> configHome = environment.get("XDG_CONFIG_HOME");
        Optional<String> home = environment.get("HOME");
        if (configHome.isPresent()) {
            paths.addAll(inside(configHome.get() + "/jlaunch"));
        } else if (home.isPresent()) {
            paths.addAll(inside(home.get() + "/.config/jlaunch"));
        }
        Optional<String> named = environment.get(VARIABLE);
        if (named.isPresent()) {
            paths.add(named.get());
        }
        return paths;
    }

    public static List<String> systemPaths() {
        return inside(SYSTEM_DIRECTORY);
    }

    public static Site read(List<String> paths) {
        Site site = Site.NONE;
        for (String path : paths) {
            site = read(TextFile.read("site file", path), site);
        }
        return site;
    }

    /** One file on top of those before it. */
    public static Site read(TextFile file, Site before) {
        return SiteYaml.parse(file, before);
    }

    private static List<String> inside(String directory) {
        for (String name : List.of("/site.yaml", "/site.yml")) {
            if (new File(directory + name).exists()) {
                return List.of(directory + name);
            }
        }
        return List.of();
    }
}
