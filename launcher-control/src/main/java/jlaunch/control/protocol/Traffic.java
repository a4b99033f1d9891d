package jlaunch.control.protocol;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The counters of a node's fabric port or network interface.
 *
 * @param inPackets whether they count packets, because the device counts no bytes
 */
public record Traffic(String device, Kind kind, long sent, long received, boolean inPackets) {
    public enum Kind {
        FABRIC,
        ETHERNET,
        /** IP over InfiniBand, which the port's counters include. */
        IPOIB
    }

    /** What has crossed since an earlier reading. Nothing, if somebody has reset the counters. */
    public Traffic since(Traffic earlier) {
        return new Traffic(
                device, kind, Math.max(0, sent - earlier.sent), Math.max(0, received - earlier.received), inPackets);
    }

    public void write(Encoder out) {
        out.string(device).number(kind.ordinal()).number(sent).number(received).flag(inPackets);
    }

    public static Traffic read(Decoder in) {
        return new Traffic(in.string(), in.constant(Kind.values()), in.longNumber(), in.longNumber(), in.flag());
    }
}
