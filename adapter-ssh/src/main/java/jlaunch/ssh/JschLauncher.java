package jlaunch.ssh;

import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.ProxyStarts;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;

/**
 * The built-in ssh client, for nodes that have no ssh program. This class names no JSch type, so that none is loaded
 * unless it is chosen.
 */
public final class JschLauncher implements ProxyLauncher {
    @Override
    public String name() {
        return "jsch";
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        if (request.executable().isPresent() || !request.extraArguments().isEmpty()) {
            throw LaunchException.input("-launcher jsch runs no program, so it takes no -launcher-exec and no extra"
                    + " arguments; put settings in ~/.ssh/config, or use -launcher ssh");
        }
        return request.hosts().stream()
                .map(host -> new StartCommand(
                        List.of(host),
                        List.of("jsch", SshLauncher.login(request, host), Words.forShell(request.proxyFor(host))),
                        request.environment(),
                        true))
                .toList();
    }

    @Override
    public void start(ProxyRequest request, ProxyStarts starts) {
        SshConfig config = SshConfig.read(request.environment());
        for (StartCommand command : commands(request)) {
            String host = command.hosts().getFirst();
            JschLogin login = new JschLogin(config, request, host);
            Thread.ofPlatform()
                    .daemon()
                    .name("jsch " + host)
                    .start(() -> starts.ended(
                            host, JschCommand.run(login, command.arguments().getLast(), starts)));
        }
    }

    @Override
    public boolean worksFromAnyNode() {
        return true;
    }

    @Override
    public List<String> nodeVariables() {
        return RemoteShell.LOGIN_VARIABLES;
    }
}
