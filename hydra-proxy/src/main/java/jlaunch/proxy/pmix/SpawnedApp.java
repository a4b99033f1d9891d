package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Call;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixValue;

/** Reads a {@code pmix_app_t}: command, arguments, variables, directory, count and directives. */
final class SpawnedApp {
    private SpawnedApp() {}

    /**
     * Open MPI passes its own variables on to a child. Those that are jlaunch's {@code settings} for the parent are
     * left out: they hold for one world on one node, and the child gets its own.
     */
    static Call.Program program(PmixValue app, Info jobDirectives, List<Map<String, String>> settings) {
        List<String> argv = app.item(1).texts();
        List<String> arguments = new ArrayList<>(List.of(app.item(0).text()));
        arguments.addAll(argv.subList(Math.min(1, argv.size()), argv.size()));
        Map<String, String> variables =
                new LinkedHashMap<>(Environment.fromEntries(app.item(2).texts()).asMap());
        Map<String, String> info = new LinkedHashMap<>();
        if (!app.item(3).text().isEmpty()) {
            info.put("wdir", app.item(3).text());
        }
        List<PmixValue> directives = new ArrayList<>(jobDirectives.entries());
        directives.addAll(app.item(5).items());
        for (PmixValue entry : directives) {
            PmixValue value = entry.item(0);
            switch (entry.text()) {
                case Key.HOST, Key.ADD_HOST -> info.put("host", value.text());
                case Key.HOSTFILE, Key.ADD_HOSTFILE -> info.put("hostfile", value.text());
                case Key.WDIR -> info.put("wdir", value.text());
                case Key.SET_ENVAR -> {
                    if (value.type() == Pmix.ENVAR) {
                        variables.put(value.item(0).text(), value.item(1).text());
                    }
                }
                default -> {}
            }
        }
        settings.forEach(some -> some.forEach(variables::remove));
        return new Call.Program((int) app.item(4).number(), arguments, info, variables);
    }
}
