package jlaunch.control.fleet;

import com.google.common.base.Splitter;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ResourceManager;
import jlaunch.api.Words;
import jlaunch.platform.io.Invocation;

/** The adapters: those built in, and those in jars under {@code plugins/} and the folders of {@code JLAUNCH_PLUGINS}. */
public final class Plugins {
    /** By the list of folders. They are read once, before the event loop runs, because a plan on it asks again. */
    private static final Map<String, Found> FOUND = new ConcurrentHashMap<>();

    private final List<URL> jars;
    private final ClassLoader loader;
    private List<ProxyLauncher> launchers = List.of();

    private record Found(List<URL> jars, ClassLoader loader) {}

    public Plugins(Environment environment) {
        String folders = Invocation.installation() + "/plugins:"
                + environment.get("JLAUNCH_PLUGINS").orElse("");
        Found found = FOUND.computeIfAbsent(folders, Plugins::search);
        jars = found.jars;
        loader = found.loader;
    }

    private static Found search(String folders) {
        List<URL> jars = new ArrayList<>();
        for (String folder : Splitter.on(':').omitEmptyStrings().split(folders)) {
            File[] files = new File(folder).listFiles((_, name) -> name.endsWith(".jar"));
            if (files != null) {
                Arrays.sort(files);
                for (File jar : files) {
                    jars.add(url(jar));
                }
            }
        }
        ClassLoader builtIn = Plugins.class.getClassLoader();
        return new Found(jars, jars.isEmpty() ? builtIn : new URLClassLoader(jars.toArray(new URL[0]), builtIn));
    }

    /** In the order in which they are asked. */
    public List<ResourceManager> managers() {
        List<ResourceManager> managers = load(ResourceManager.class);
        // Comparator's own combinators are serializable lambdas, which an AOT cache cannot hold.
        managers.sort((first, second) -> first.order() != second.order()
                ? Integer.compare(first.order(), second.order())
                : first.name().compareTo(second.name()));
        return managers;
    }

    public ResourceManager manager(String name) {
        return named("resource manager", name, managers(), ResourceManager::name, ResourceManager::aliases);
    }

    public List<ProxyLauncher> launchers() {
        if (launchers.isEmpty()) {
            launchers = load(ProxyLauncher.class);
        }
        return launchers;
    }

    public ProxyLauncher launcher(String name) {
        return named("launcher", name, launchers(), ProxyLauncher::name, ProxyLauncher::aliases);
    }

    private static <T> T named(
            String kind, String wanted, List<T> all, Function<T, String> name, Function<T, List<String>> aliases) {
        String key = wanted.toLowerCase(Locale.ROOT);
        for (T plugin : all) {
            if (name.apply(plugin).equals(key) || aliases.apply(plugin).contains(key)) {
                return plugin;
            }
        }
        throw LaunchException.input("there is no " + kind + " " + Words.excerpt(wanted) + "; there are: "
                + String.join(", ", all.stream().map(name).sorted().toList()));
    }

    private <T> List<T> load(Class<T> contract) {
        List<T> plugins = new ArrayList<>();
        try {
            // The boot layer alone spares a search of every module for a services file.
            boolean modulesOnly = jars.isEmpty() && contract.getModule().isNamed();
            (modulesOnly ? ServiceLoader.load(ModuleLayer.boot(), contract) : ServiceLoader.load(contract, loader))
                    .forEach(plugins::add);
        } catch (ServiceConfigurationError | LinkageError e) {
            throw LaunchException.system("a plug-in among " + jars + " cannot be loaded: " + e.getMessage(), e);
        }
        return plugins;
    }

    private static URL url(File jar) {
        try {
            return jar.toURI().toURL();
        } catch (MalformedURLException e) {
            throw LaunchException.system("the plug-in " + jar + " cannot be loaded", e);
        }
    }
}
