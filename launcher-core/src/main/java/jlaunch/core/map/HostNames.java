package jlaunch.core.map;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jlaunch.control.fleet.CallbackAddresses;

/**
 * Gives each machine one name, however it is spelled: the first under which it was met. Letter case, a domain that one
 * spelling leaves out, and this machine's own names are settled without any look-up; the rest by address.
 */
final class HostNames {
    private final String ownName;
    private final Function<Collection<String>, Map<String, InetAddress>> lookUp;
    private final Map<String, String> bySpelling = new HashMap<>();
    private final Map<String, String> byShortName = new HashMap<>();
    private final Map<InetAddress, String> byAddress = new HashMap<>();
    private final Map<String, HostAlias> aliases = new HashMap<>();
    private final Set<String> unresolved = new LinkedHashSet<>();
    private Optional<String> own = Optional.empty();

    /** {@code lookUp} gives the addresses of such names as it can find quickly. */
    HostNames(String ownName, Function<Collection<String>, Map<String, InetAddress>> lookUp) {
        this.ownName = plain(ownName);
        this.lookUp = lookUp;
    }

    /** The name of this machine, once it has been met. */
    Optional<String> own() {
        return own;
    }

    /** Enters a name that is known to be a machine of its own, as a scheduler's names are. */
    void declare(String name, boolean isOwn) {
        String key = plain(name);
        if (bySpelling.putIfAbsent(key, name) == null) {
            byShortName.putIfAbsent(shortName(key), name);
            unresolved.add(name);
        }
        if (isOwn || (own.isEmpty() && namesThisMachine(key))) {
            own = Optional.of(name);
        }
    }

    /** The name by which a spelling's machine is known already. */
    Optional<String> known(String spelling) {
        String key = plain(spelling);
        String name = bySpelling.get(key);
        if (name == null) {
            name = byShortName.get(shortName(key));
            name = name != null && sameButForDomain(key, plain(name)) ? name : null;
        }
        return name == null && namesThisMachine(key) ? own : Optional.ofNullable(name);
    }

    /** Learns which spellings are names of known machines; with {@code admit}, the others become known too. */
    void learn(Collection<String> spellings, boolean admit) {
        List<String> strangers = new ArrayList<>();
        for (String spelling : new LinkedHashSet<>(spellings)) {
            if (known(spelling).isEmpty() && admit && namesThisMachine(plain(spelling))) {
                declare(spelling, true);
            } else if (known(spelling).isEmpty()) {
                strangers.add(spelling);
            }
        }
        Map<String, InetAddress> addresses = strangers.isEmpty() ? Map.of() : resolve(strangers);
        for (String spelling : strangers) {
            InetAddress address = addresses.get(spelling);
            boolean isOwn = address != null && CallbackAddresses.isOwn(address);
            Optional<String> same = known(spelling).or(() -> isOwn ? own : Optional.ofNullable(byAddress.get(address)));
            boolean guessed = same.isEmpty() && !admit && address instanceof Inet4Address;
            same = guessed ? namesake(plain(spelling)) : same;
            if (address instanceof Inet4Address && (admit || same.isPresent())) {
                aliases.put(
                        plain(spelling), new HostAlias(spelling, Ints.fromByteArray(address.getAddress()), guessed));
            }
            if (same.isPresent()) {
                bySpelling.put(plain(spelling), same.get());
            } else if (admit) {
                declare(spelling, isOwn);
                unresolved.remove(spelling);
                if (address != null) {
                    byAddress.put(address, spelling);
                }
            }
        }
    }

    /** What a spelling was found to stand for, if it had to be looked up. */
    Optional<HostAlias> alias(String spelling) {
        return Optional.ofNullable(aliases.get(plain(spelling)));
    }

    /** The known machine that "n1-ib", "n1ib0" or "ib-n1" seems to be another interface of. */
    private Optional<String> namesake(String key) {
        String name = shortName(key);
        for (int end = name.length() - 1; end > 0; end--) {
            String machine = Character.isDigit(name.charAt(end)) ? null : byShortName.get(name.substring(0, end));
            if (machine != null) {
                return Optional.of(machine);
            }
        }
        return Optional.ofNullable(byShortName.get(name.substring(name.indexOf('-') + 1)));
    }

    private Map<String, InetAddress> resolve(List<String> strangers) {
        own.ifPresent(unresolved::remove);
        List<String> all = new ArrayList<>(strangers);
        all.addAll(unresolved);
        Map<String, InetAddress> addresses = lookUp.apply(all);
        for (String name : unresolved) {
            InetAddress address = addresses.get(name);
            if (address != null) {
                byAddress.putIfAbsent(address, name);
            }
        }
        unresolved.clear();
        return addresses;
    }

    private boolean namesThisMachine(String key) {
        return List.of("localhost", "localhost.localdomain", "127.0.0.1", "::1").contains(key)
                || sameButForDomain(key, ownName);
    }

    static boolean isSameName(String first, String second) {
        return sameButForDomain(plain(first), plain(second));
    }

    private static boolean sameButForDomain(String first, String second) {
        return first.equals(second) || shortName(first).equals(second) || first.equals(shortName(second));
    }

    private static String shortName(String key) {
        int dot = key.indexOf('.');
        return dot <= 0 || CharMatcher.inRange('0', '9').matchesAllOf(key.substring(0, dot))
                ? key
                : key.substring(0, dot);
    }

    private static String plain(String name) {
        return Ascii.toLowerCase(name.endsWith(".") ? name.substring(0, name.length() - 1) : name);
    }
}
