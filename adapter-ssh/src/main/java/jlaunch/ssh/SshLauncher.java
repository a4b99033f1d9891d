package jlaunch.ssh;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;

/**
 * The system's ssh, one process a host. Logins, keys, host keys and jump hosts stay as the user configured them. Only
 * prompts, a terminal and X11 are turned off, and a connect deadline is added where the configuration has none.
 */
public final class SshLauncher implements ProxyLauncher {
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

    @Override
    public String name() {
        return "ssh";
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        List<String> ssh = new ArrayList<>();
        ssh.add(request.executable().orElse("ssh"));
        // ssh takes the first value of a setting, so the user's arguments win.
        ssh.addAll(request.extraArguments());
        // One word an option, so that a wrapper script can skip them.
        ssh.addAll(List.of("-x", "-T", "-oBatchMode=yes"));
        if (!SshConfig.read(request.environment()).mentions("ConnectTimeout")) {
            ssh.add("-oConnectTimeout=" + SshConfig.CONNECT_SECONDS);
        }
        List<StartCommand> commands = new ArrayList<>();
        for (String host : request.hosts()) {
            List<String> arguments = new ArrayList<>(ssh);
            arguments.add(destination(request, host));
            for (String word : request.proxyFor(host)) {
                arguments.add(Words.forShell(List.of(word)));
            }
            commands.add(new StartCommand(List.of(host), arguments, request.environment(), true));
        }
        return commands;
    }

    static String destination(ProxyRequest request, String host) {
        String user = request.users().get(host);
        return user == null ? host : user + "@" + host;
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
