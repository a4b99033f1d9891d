package jlaunch.control.fleet;

import java.util.ArrayList;
import java.util.List;
import jlaunch.control.protocol.Event;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Encoder;
import org.jspecify.annotations.Nullable;

/** Sends the proxies of one branch on to its first proxy, holding those that call before that one listens. */
final class Referral {
    /** Stands in a welcome where the node's number would. */
    static final int ELSEWHERE = -1;

    private final List<Channel> callers = new ArrayList<>();
    private byte @Nullable [] directions;

    void add(Channel caller) {
        callers.add(caller);
        if (directions != null) {
            caller.send(directions);
        }
    }

    void sendTo(Event.Listening head) {
        directions = new Encoder()
                .number(ELSEWHERE)
                .strings(head.addresses())
                .number(head.port())
                .toBytes();
        for (Channel caller : callers) {
            caller.send(directions);
        }
    }

    void close() {
        callers.forEach(Channel::close);
    }
}
