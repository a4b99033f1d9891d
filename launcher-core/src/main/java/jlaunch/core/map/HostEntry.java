package jlaunch.core.map;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A host as a user lists it, in Hydra's, Open MPI's or PBS's form:
 * {@code [user@]host[:slots] [slots=N] [max_slots=N] [user=NAME] [# comment]}. The host may be a bracket pattern.
 *
 * @param user empty for the caller's own name
 * @param mostRanks Open MPI's {@code max_slots}, or {@link HostSlots#MAX_RANKS}
 */
public record HostEntry(String host, int slots, String user, int mostRanks) {
    public static HostEntry of(HostSlots granted) {
        return new HostEntry(granted.host(), granted.slots(), "", HostSlots.MAX_RANKS);
    }

    /** A list with commas, as {@code -hosts} takes it. */
    public static List<HostEntry> parseList(String list) {
        List<HostEntry> entries = new ArrayList<>();
        add(list, List.of(), entries);
        if (entries.isEmpty()) {
            throw LaunchException.input("the list names no host");
        }
        return entries;
    }

    public static List<HostEntry> parseFile(TextFile file) {
        List<HostEntry> entries = new ArrayList<>();
        file.forEachLine(line -> {
            String content = line.contains("#") ? line.substring(0, line.indexOf('#')) : line;
            List<String> words = Words.of(closeUp(content));
            add(words.getFirst(), words.subList(1, words.size()), entries);
        });
        if (entries.isEmpty()) {
            throw LaunchException.input("the host file " + file.name() + " names no host");
        }
        return entries;
    }

    /** Takes out blanks around the separators, as in {@code n1 : 4} and {@code slots = 4}. */
    private static String closeUp(String line) {
        for (String separator : List.of(":", "=", ",")) {
            if (line.contains(separator)) {
                line = String.join(
                        separator, Splitter.on(separator).trimResults().split(line));
            }
        }
        return line;
    }

    private static void add(String hosts, List<String> attributes, List<HostEntry> entries) {
        int slots = 0;
        int most = HostSlots.MAX_RANKS;
        String user = "";
        for (String attribute : attributes) {
            int equals = attribute.indexOf('=');
            String value = attribute.substring(equals + 1);
            switch (attribute.substring(0, Math.max(equals, 0)).toLowerCase(Locale.ROOT)) {
                case "slots", "cpu", "count" -> slots = count("slots", value);
                case "max_slots", "max-slots" -> most = count("max_slots", value);
                case "user", "username" -> user = HostSlots.checkName("user", value);
                default ->
                    throw LaunchException.input(Words.excerpt(attribute)
                            + " is not understood; a line is HOST, HOST:N or HOST slots=N [max_slots=N] [user=NAME]");
            }
        }
        for (String item : Hostlist.expand(hosts)) {
            if (entries.size() == HostSlots.MAX_HOSTS) {
                throw LaunchException.input("there are more than the limit of " + HostSlots.MAX_HOSTS + " hosts");
            }
            entries.add(parse(item, slots == 0 && most < HostSlots.MAX_RANKS ? most : slots, user, most));
        }
    }

    private static HostEntry parse(String item, int slots, String user, int most) {
        int at = item.indexOf('@');
        if (at != item.lastIndexOf('@')) {
            throw LaunchException.input(Words.excerpt(item) + " is not a host name");
        }
        String host = item.substring(at + 1);
        int colon = host.lastIndexOf(':');
        boolean counted = colon >= 0 && (colon == host.indexOf(':') || !InetAddresses.isInetAddress(host));
        if (counted && slots != 0 && most == HostSlots.MAX_RANKS) {
            throw LaunchException.input(Words.excerpt(item) + " has its slots given twice");
        }
        return new HostEntry(
                HostSlots.checkName("host", counted ? host.substring(0, colon) : host),
                counted ? count("the slots of " + Words.excerpt(item), host.substring(colon + 1)) : Math.max(1, slots),
                at < 0 ? user : HostSlots.checkName("user", item.substring(0, at)),
                most);
    }

    private static int count(String what, String text) {
        return Words.number(what, text, 1, HostSlots.MAX_RANKS);
    }

    HostEntry named(String name) {
        return new HostEntry(name, slots, user, mostRanks);
    }

    HostEntry withSlots(int count) {
        return new HostEntry(host, count, user, mostRanks);
    }

    void write(Encoder out) {
        out.string(host).number(slots).string(user).number(mostRanks);
    }

    static HostEntry read(Decoder in) {
        return new HostEntry(in.string(), in.number(1, HostSlots.MAX_RANKS), in.string(), in.number());
    }
}
