package jlaunch.ssh;

import java.util.List;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;

/** Pretend hosts: each host's proxy is a process on this machine. */
public final class ForkLauncher implements ProxyLauncher {
    @Override
    public String name() {
        return "fork";
    }

    @Override
    public List<String> aliases() {
        return List.of("local");
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        return request.hosts().stream()
                .map(host -> new StartCommand(List.of(host), request.proxyFor(host), request.environment(), true))
                .toList();
    }

    @Override
    public boolean worksFromAnyNode() {
        return true;
    }

    @Override
    public boolean pretendsHosts() {
        return true;
    }
}
