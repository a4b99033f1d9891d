package jlaunch.control.fleet;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.platform.linux.Self;

/** This machine's addresses, read from its interfaces: its own name may well resolve to loopback. */
public final class CallbackAddresses {
    /** More than any real node has networks; keeps a machine full of virtual interfaces off the command line. */
    private static final int MOST = 16;

    private CallbackAddresses() {}

    /**
     * The addresses to offer to proxies, IPv4 first. Loopback only if there is nothing else.
     *
     * @param network an interface, an address or a name of this machine, if not all
     */
    public static List<InetAddress> choose(Optional<String> network) {
        List<InetAddress> chosen = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (NetworkInterface candidate : interfaces()) {
            names.add(candidate.getName());
            for (InetAddress address : Collections.list(candidate.getInetAddresses())) {
                boolean wanted = network.isEmpty()
                        ? !address.isLoopbackAddress()
                        : candidate.getName().equals(network.get());
                if (wanted && (address instanceof Inet4Address || !address.isLinkLocalAddress())) {
                    chosen.add(address);
                }
            }
        }
        if (chosen.isEmpty()) {
            return List.of(network.isEmpty() ? InetAddress.getLoopbackAddress() : named(network.get(), names));
        }
        chosen.sort((first, second) -> first.getAddress().length - second.getAddress().length);
        return chosen.subList(0, Math.min(MOST, chosen.size()));
    }

    /** Whether the choice of a network means anything to other machines: an interface's name does, an address not. */
    static boolean holdsElsewhere(String network) {
        return interfaces().stream().anyMatch(own -> own.getName().equals(network));
    }

    public static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException e) {
            return false;
        }
    }

    /** An address in digits, without a zone, which would mean nothing on another machine. */
    public static String text(InetAddress address) {
        String text = address.getHostAddress();
        return text.contains("%") ? text.substring(0, text.indexOf('%')) : text;
    }

    private static InetAddress named(String network, List<String> interfaces) {
        try {
            // Only what looks like an address or a full name is looked up: a mistyped interface must fail at once.
            boolean lookUp = network.contains(".")
                    || network.contains(":")
                    || network.equals("localhost")
                    || network.equals(Self.hostName());
            if (lookUp && isOwn(InetAddress.getByName(network))) {
                return InetAddress.getByName(network);
            }
        } catch (UnknownHostException e) {
            // Reported below, with what would have worked.
        }
        throw LaunchException.input(Words.excerpt(network) + " is not an interface or address of this machine; "
                + "these have an address: " + String.join(", ", interfaces));
    }

    private static List<NetworkInterface> interfaces() {
        try {
            List<NetworkInterface> up = new ArrayList<>();
            for (NetworkInterface candidate : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (candidate.isUp() || candidate.isLoopback()) {
                    up.add(candidate);
                }
            }
            return up;
        } catch (SocketException e) {
            throw LaunchException.system("this machine's network interfaces cannot be listed: " + e.getMessage(), e);
        }
    }
}
