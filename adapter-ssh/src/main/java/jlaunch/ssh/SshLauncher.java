package jlaunch.ssh;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ProxyRequest;

/**
 * The system's ssh, one process a host. Logins, keys, host keys and jump hosts stay as the user configured them. Only
 * prompts, a terminal and X11 are turned off, and a connect deadline is added where the configuration has none.
 */
public final class SshLauncher extends RemoteShell {
    @Override
    public String name() {
        return "ssh";
    }

    @Override
    List<String> options(ProxyRequest request) {
        // One word an option, so that a wrapper script can skip them.
        List<String> options = new ArrayList<>(List.of("-x", "-T", "-oBatchMode=yes"));
        if (!SshConfig.read(request.environment()).mentions("ConnectTimeout")) {
            options.add("-oConnectTimeout=" + SshConfig.CONNECT_SECONDS);
        }
        return options;
    }

    @Override
    List<String> destination(ProxyRequest request, String host) {
        return List.of(login(request, host));
    }

    static String login(ProxyRequest request, String host) {
        String user = request.users().get(host);
        return user == null ? host : user + "@" + host;
    }
}
