package jlaunch.control.fleet;

import java.util.List;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;

/** The launcher of a relay whose proxies a scheduler has started, and which only waits for their calls. */
public record AlreadyStarted(String name) implements ProxyLauncher {
    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        return List.of();
    }
}
