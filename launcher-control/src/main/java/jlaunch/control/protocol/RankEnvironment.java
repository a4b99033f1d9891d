package jlaunch.control.protocol;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jlaunch.api.Environment;

/**
 * The variables that all of an app's ranks on a node share. Later wins: what the caller had; the node's own values;
 * {@code -genv} and {@code -env}. jlaunch's settings then fill what is still unset. A pure function.
 *
 * @param node the proxy's own environment
 * @param existsHere whether a path exists on the node
 */
public record RankEnvironment(
        WorldSpec world, Environment node, String hostName, boolean inLauncher, Predicate<String> existsHere) {
    private static final List<String> TEMPORARY = List.of("TMPDIR", "TMP");
    private static final List<String> GPUS = List.of(
            "CUDA_VISIBLE_DEVICES",
            "HIP_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK");

    /** The caller with only the variables that some app inherits. No other leaves the launcher. */
    public static Caller passedOn(Caller caller, List<App> apps) {
        Set<String> names = new HashSet<>();
        for (App app : apps) {
            if (app.inheritOnly().isEmpty()) {
                return caller;
            }
            names.addAll(app.inheritOnly().get());
        }
        return caller.withEnvironment(caller.environment().keep(names::contains));
    }

    /** The first two layers, which do not change from one launch of a caller to the next. */
    public Environment inheritedBy(App app) {
        Map<String, String> variables =
                new LinkedHashMap<>(world.caller().environment().asMap());
        app.inheritOnly().ifPresent(names -> variables.keySet().retainAll(names));
        variables.keySet().removeIf(name -> staysOnNode(name) && !node.has(name));
        // On the caller's own machine its choice of GPUs and TMPDIR stands, unless a scheduler gave the proxy others.
        boolean elsewhere = !hostName.equals(world.caller().hostName()) || (world.scheduled() && !inLauncher);
        node.asMap().forEach((name, value) -> {
            boolean perNode = TEMPORARY.contains(name) || GPUS.contains(name);
            if (staysOnNode(name) || (perNode && (elsewhere || !variables.containsKey(name)))) {
                variables.put(name, value);
            }
        });
        if (elsewhere) {
            dropCallersNode(variables);
        }
        return Environment.of(variables);
    }

    /** Adds the other layers to what an app has inherited. */
    public static Environment complete(Environment inherited, App app, Map<String, String> settings) {
        Map<String, String> variables = new LinkedHashMap<>(app.variables());
        variables.put(FilledVariables.MARK, "");
        fill(inherited, settings, variables);
        return inherited.with(variables);
    }

    /** Puts the settings that are unset into a layer that is to lie over a {@linkplain #complete complete} environment. */
    public static void fill(Environment under, Map<String, String> settings, Map<String, String> layer) {
        Map<String, String> filled = new LinkedHashMap<>();
        settings.forEach((name, value) -> {
            if (!under.has(name) && layer.putIfAbsent(name, value) == null) {
                filled.put(name, value);
            }
        });
        if (!filled.isEmpty()) {
            String before = layer.getOrDefault(
                    FilledVariables.MARK, under.get(FilledVariables.MARK).orElse(""));
            layer.put(FilledVariables.MARK, FilledVariables.extend(before, filled));
        }
    }

    /** Takes out what only holds on the caller's machine. */
    private void dropCallersNode(Map<String, String> variables) {
        variables.replace("HOSTNAME", hostName);
        // csh's name for it, but also what compilers' set-up scripts call their target.
        variables.replace("HOST", world.caller().hostName(), hostName);
        for (String name : TEMPORARY) {
            String path = variables.get(name);
            if (path != null && path.startsWith("/") && !existsHere.test(path)) {
                variables.remove(name);
            }
        }
        if (world.scheduled()) { // One node's grant says nothing about another's.
            GPUS.stream().filter(name -> !node.has(name)).forEach(variables::remove);
        }
    }

    private boolean staysOnNode(String name) {
        return matches(world.nodeVariables(), name) || name.startsWith("SLINGSHOT_");
    }

    /** Whether a name is in a list whose entries may end in {@code *}. */
    public static boolean matches(List<String> patterns, String name) {
        char initial = name.isEmpty() ? '*' : name.charAt(0);
        for (int i = 0; i < patterns.size(); i++) {
            String pattern = patterns.get(i);
            // Each of the caller's variables comes here, before anything is compiled.
            boolean near = !pattern.isEmpty() && (pattern.charAt(0) == initial || pattern.length() == 1);
            if (near
                    && (pattern.endsWith("*")
                            ? name.regionMatches(0, pattern, 0, pattern.length() - 1)
                            : name.equals(pattern))) {
                return true;
            }
        }
        return false;
    }
}
