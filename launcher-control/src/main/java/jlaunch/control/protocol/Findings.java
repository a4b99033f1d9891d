package jlaunch.control.protocol;

import java.util.List;
import java.util.Map;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What came of trying things on a node, which only an examination does.
 *
 * @param trials by adapter, the error of the verbs call that failed, or nothing if all worked; only those that were tried
 * @param port where the node answers other nodes with its {@code token}; 0 if it does not
 * @param calls for each {@link Peer} that it was told to call, the error, or nothing if the right node answered
 */
public record Findings(Map<String, String> trials, int port, long token, List<String> calls) {
    public static final Findings NONE = new Findings(Map.of(), 0, 0, List.of());

    /** Another node, at one of its IPv4 addresses. */
    public record Peer(int address, int port, long token) {
        void write(Encoder out) {
            out.number(address).number(port).number(token);
        }

        static Peer read(Decoder in) {
            return new Peer(in.number(), in.number(1, 65535), in.longNumber());
        }
    }

    void write(Encoder out) {
        out.map(trials).number(port).number(token).strings(calls);
    }

    static Findings read(Decoder in) {
        return new Findings(in.map(), in.number(0, 65535), in.longNumber(), in.strings());
    }
}
