package jlaunch.control.fleet;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.StartCommand;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Secret;

/** How a {@link Fleet} reaches other machines: the commands that it runs, and the port that their proxies call. */
public interface Outreach {
    /** Takes a proxy that has proved itself and said which host and version it is. */
    interface Arrivals {
        void arrived(Channel channel, String host, String version);
    }

    /** Where proxies are awaited. */
    interface Port {
        int number();

        void close();
    }

    /** A start command that has been started. */
    interface Running {
        /** What it has printed, ready to follow a sentence. */
        String said();

        /** Does nothing once it has ended. */
        void signal(int signal);
    }

    /** This machine's addresses on a network. May block. */
    List<InetAddress> addresses(Optional<String> network);

    Port listen(Subtree.Way way, List<InetAddress> addresses, Secret secret, int expected, Arrivals arrivals);

    /**
     * Starts a command, and gives it the secret. May block. {@code started} has been posted to the loop by the time that
     * this returns; {@code ended} later gets a sentence on how it ended and what it said.
     */
    void run(StartCommand command, String secret, Consumer<Running> started, Consumer<String> ended);
}
