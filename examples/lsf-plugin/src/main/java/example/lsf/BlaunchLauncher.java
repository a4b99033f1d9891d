package example.lsf;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;

/** Starts each proxy with {@code blaunch}, LSF's replacement for rsh. The secret travels on its stdin. */
public final class BlaunchLauncher implements ProxyLauncher {
    @Override
    public String name() {
        return "blaunch";
    }

    @Override
    public List<String> aliases() {
        return List.of("lsf");
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        String program = request.executable()
                .or(() -> request.environment().get("LSF_BINDIR").map(folder -> folder + "/blaunch"))
                .orElse("blaunch");
        List<StartCommand> commands = new ArrayList<>();
        for (String host : request.hosts()) {
            List<String> arguments = new ArrayList<>(List.of(program, "-no-shell"));
            arguments.addAll(request.extraArguments());
            arguments.add(host);
            arguments.addAll(request.proxyFor(host));
            commands.add(new StartCommand(List.of(host), arguments, request.environment(), true));
        }
        return commands;
    }

    @Override
    public List<String> nodeVariables() {
        return List.of("LSF_PM_TASKID");
    }
}
