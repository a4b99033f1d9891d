package jlaunch.core.map;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A host as a user lists it, in Hydra's, Open MPI's or PBS's form:
 * {@code [user@]host[:slots] [slots=N] [max_slots=N] [user=NAME] [port=N] [# comment]}. The host may be a bracket
 * pattern, or Open MPI's {@code +nK} for the Kth host of the job.
 *
 * @param mostRanks Open MPI's {@code max_slots}, or {@link HostSlots#MAX_RANKS}
 */
public record HostEntry(String host, int slots, Count count, Login login, int mostRanks) {
    static final String RELATIVE = "+n";

    /** Where the number of slots comes from. */
    public enum Count {
        STATED,
        /** Nobody has said, and it is 1. */
        UNSTATED,
        /** It is whatever the host has; in an allocation, what was granted there. */
        HOSTS_OWN,
        /** The same, and outside an allocation the host is asked for its cores. */
        HOSTS_CORES,
        HOSTS_THREADS
    }

    /** An empty user is the caller's own name, and port 0 the usual one. */
    public record Login(String user, int port) {
        static final Login USUAL = new Login("", 0);
    }

    public static HostEntry of(String host, int slots) {
        return new HostEntry(host, slots, Count.STATED, Login.USUAL, HostSlots.MAX_RANKS);
    }

    /** One slot of a host that is given by its name alone. */
    static HostEntry one(String name) {
        List<HostEntry> entries = parseList(name);
        if (entries.size() > 1 || entries.getFirst().hasCount()) {
            throw LaunchException.input(Words.excerpt(name) + " is not one host's name");
        }
        return entries.getFirst().withSlots(1);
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
            List<String> words = words(line);
            add(words.getFirst(), words.subList(1, words.size()), entries);
        });
        if (entries.isEmpty()) {
            throw LaunchException.input("the host file " + file.name() + " names no host");
        }
        return entries;
    }

    /** Each host once, where it first appears, with the slots of all its entries. */
    public static List<HostEntry> oncePerHost(List<HostEntry> listed) {
        Map<String, HostEntry> joined = new LinkedHashMap<>();
        listed.forEach(entry -> joined.merge(entry.host, entry, HostEntry::plus));
        return List.copyOf(joined.values());
    }

    /** Each run of entries for one host as one. */
    public static List<HostEntry> neighboursJoined(List<HostEntry> listed) {
        List<HostEntry> joined = new ArrayList<>();
        for (HostEntry entry : listed) {
            boolean again = !joined.isEmpty() && joined.getLast().host.equals(entry.host);
            joined.add(again ? joined.removeLast().plus(entry) : entry);
        }
        return joined;
    }

    /** The words of a line up to its comment. */
    static List<String> words(String line) {
        return Words.of(closeUp(line.contains("#") ? line.substring(0, line.indexOf('#')) : line));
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
        int port = 0;
        for (String attribute : attributes) {
            int equals = attribute.indexOf('=');
            String value = attribute.substring(equals + 1);
            switch (attribute
                    .substring(0, Math.max(equals, 0))
                    .toLowerCase(Locale.ROOT)
                    .replace('-', '_')) {
                case "slots", "cpu", "count" -> slots = count("slots", value);
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                    most = count("max_slots", value);
                case "user", "username", "user_name" -> user = HostSlots.checkName("user", value);
                case "port" -> port = Words.number("port", value, 1, 65535);
                default ->
                    throw LaunchException.input(
                            Words.excerpt(attribute)
                                    + " is not understood; a line is HOST, HOST:N or HOST slots=N [max_slots=N] [user=NAME] [port=N]");
            }
        }
        Login login = user.isEmpty() && port == 0 ? Login.USUAL : new Login(user, port);
        for (String item : Hostlist.expand(hosts)) {
            if (entries.size() == HostSlots.MAX_HOSTS) {
                throw LaunchException.input("there are more than the limit of " + HostSlots.MAX_HOSTS + " hosts");
            }
            entries.add(parse(item, slots == 0 && most < HostSlots.MAX_RANKS ? most : slots, login, most));
        }
    }

    private static HostEntry parse(String item, int slots, Login login, int most) {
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
        String name = counted ? host.substring(0, colon) : host;
        return new HostEntry(
                name.startsWith(RELATIVE) ? name : HostSlots.checkName("host", name),
                counted ? count("the slots of " + Words.excerpt(item), host.substring(colon + 1)) : Math.max(1, slots),
                counted || slots > 0 ? Count.STATED : Count.UNSTATED,
                at < 0 ? login : new Login(HostSlots.checkName("user", item.substring(0, at)), login.port),
                most);
    }

    private static int count(String what, String text) {
        return Words.number(what, text, 1, HostSlots.MAX_RANKS);
    }

    public String user() {
        return login.user;
    }

    public boolean hasCount() {
        return count != Count.UNSTATED;
    }

    HostEntry named(String name) {
        return new HostEntry(name, slots, count, login, mostRanks);
    }

    public HostEntry withSlots(int stated) {
        return new HostEntry(host, stated, Count.STATED, login, mostRanks);
    }

    /** With the slots that an allocation has on the host; outside of one, with so many. */
    public HostEntry withOwnSlots(int otherwise) {
        return new HostEntry(host, otherwise, Count.HOSTS_OWN, login, mostRanks);
    }

    /** As {@link #withOwnSlots}, where so many are only a guess until the host has been asked. */
    public HostEntry withCountedSlots(boolean threads, int guess) {
        return new HostEntry(host, guess, threads ? Count.HOSTS_THREADS : Count.HOSTS_CORES, login, mostRanks);
    }

    boolean hasOwnSlots() {
        return count == Count.HOSTS_OWN || isCounted();
    }

    boolean isCounted() {
        return count == Count.HOSTS_CORES || count == Count.HOSTS_THREADS;
    }

    private HostEntry plus(HostEntry more) {
        return withSlots(Math.min(HostSlots.MAX_RANKS, slots + more.slots));
    }

    void write(Encoder out) {
        out.string(host).number(slots).number(count.ordinal());
        out.string(login.user).number(login.port).number(mostRanks);
    }

    static HostEntry read(Decoder in) {
        return new HostEntry(
                in.string(),
                in.number(1, HostSlots.MAX_RANKS),
                in.constant(Count.values()),
                new Login(in.string(), in.number()),
                in.number());
    }
}
