package jlaunch.core.map;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A name under which a host was listed, such as node1-ib, and the IPv4 address that it stands for.
 *
 * @param guessed whether only its spelling ties it to the host, which has yet to show that it has the address
 */
public record HostAlias(String name, int address, boolean guessed) {
    /** Whether it is just the machine's own name, with or without a domain. */
    public boolean isNameOf(String hostName) {
        return HostNames.isSameName(name, hostName);
    }

    public void write(Encoder out) {
        out.string(name).number(address).flag(guessed);
    }

    public static HostAlias read(Decoder in) {
        return new HostAlias(in.string(), in.number(), in.flag());
    }
}
