package jlaunch.ssh;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;

/** A program that logs in to one host, and hands a command to the shell there. It has the launcher's name. */
abstract class RemoteShell implements ProxyLauncher {
    /** Sockets, terminals and credentials of one login, which mean nothing on another host. */
    static final List<String> LOGIN_VARIABLES = List.of(
            "DISPLAY",
            "KRB5CCNAME",
            "SSH_AGENT_PID",
            "SSH_AUTH_SOCK",
            "SSH_CLIENT",
            "SSH_CONNECTION",
            "SSH_TTY",
            "XDG_RUNTIME_DIR",
            "XDG_SESSION_ID");

    abstract List<String> options(ProxyRequest request);

    /** The words that name the host and the user. */
    abstract List<String> destination(ProxyRequest request, String host);

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        List<String> options = options(request);
        List<StartCommand> commands = new ArrayList<>();
        for (String host : request.hosts()) {
            List<String> arguments =
                    new ArrayList<>(List.of(request.executable().orElse(name())));
            // ssh takes the first value of a setting, so the host's port and the user's arguments win.
            Integer port = request.ports().get(host);
            if (port != null) {
                arguments.addAll(List.of("-p", port.toString()));
            }
            arguments.addAll(request.extraArguments());
            arguments.addAll(options);
            arguments.addAll(destination(request, host));
            for (String word : request.proxyFor(host)) {
                arguments.add(Words.forShell(List.of(word)));
            }
            commands.add(new StartCommand(List.of(host), arguments, request.environment(), true));
        }
        return commands;
    }

    @Override
    public boolean isRemoteShell() {
        return true;
    }

    @Override
    public boolean worksFromAnyNode() {
        return true;
    }

    @Override
    public List<String> nodeVariables() {
        return LOGIN_VARIABLES;
    }
}
