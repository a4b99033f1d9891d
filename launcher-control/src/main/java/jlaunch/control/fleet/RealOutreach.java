package jlaunch.control.fleet;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.StartCommand;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;

/** Child processes and TCP. */
public record RealOutreach(EventLoop loop, Children children) implements Outreach {
    @Override
    public List<InetAddress> addresses(Optional<String> network) {
        return CallbackAddresses.choose(network);
    }

    @Override
    public Port listen(Subtree.Way way, List<InetAddress> addresses, Secret secret, int expected, Arrivals arrivals) {
        return new Reception(loop, way, addresses, secret, expected, arrivals);
    }

    @Override
    public void run(StartCommand command, String secret, Consumer<Running> started, Consumer<String> ended) {
        StartProcess.run(loop, children, command, secret, started, ended);
    }
}
