package jlaunch.core.fabric;

import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.core.fabric.FabricPlan.Variable;

/** Gathers one node's variables. The user's come first, then the site file's, and only then jlaunch's own. */
final class NodeVariables {
    private final Environment user;
    private final Map<String, Variable> site;
    private final Map<String, Variable> chosen = new LinkedHashMap<>();

    NodeVariables(Environment user, Map<String, Variable> site) {
        this.user = user;
        this.site = site;
        site.forEach((name, variable) -> {
            if (!user.has(name)) {
                chosen.put(name, variable);
            }
        });
    }

    boolean isTaken(String name) {
        return user.has(name) || site.containsKey(name);
    }

    boolean isTaken(Knob knob) {
        return isTaken(knob.name()) || knob.rivals().stream().anyMatch(this::isTaken);
    }

    /** The value that the user or the site file gave; empty if neither did. */
    String given(String name) {
        Variable fromSite = site.get(name);
        return user.has(name) || fromSite == null ? user.get(name).orElse("") : fromSite.value();
    }

    void set(Knob knob, String value, String reason) {
        if (!isTaken(knob)) {
            chosen.put(knob.name(), new Variable(knob.name(), value, reason));
        }
    }

    Map<String, Variable> all() {
        return chosen;
    }
}
