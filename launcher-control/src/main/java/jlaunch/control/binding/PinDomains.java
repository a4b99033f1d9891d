package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * The values of Intel MPI's {@code I_MPI_PIN_DOMAIN}, which cuts a node into domains and gives each rank one: an
 * object, {@code SIZE[:compact|scatter|platform]} with a number of hardware threads or {@code auto} as the size, or
 * hexadecimal masks in brackets.
 */
final class PinDomains {
    private PinDomains() {}

    static CpuLayout parse(String text) {
        if (text.startsWith("[") && text.endsWith("]")) {
            List<BitSet> masks = new ArrayList<>();
            for (String mask : Splitter.on(',').trimResults().split(text.substring(1, text.length() - 1))) {
                ListedCpus.append(masks, List.of(mask(mask)));
            }
            return new ListedCpus(masks, true);
        }
        if (text.equals("cache")) {
            return (machine, ranks) -> machine.objects(machine.has(Level.L3CACHE) ? Level.L3CACHE : Level.L2CACHE);
        }
        Optional<Level> level = Level.named(text);
        if (level.isPresent()) {
            return (machine, ranks) -> machine.objects(level.get());
        }
        int colon = text.indexOf(':');
        String size = colon < 0 ? text : text.substring(0, colon);
        String order = colon < 0 ? "compact" : text.substring(colon + 1);
        if (!(size.equals("auto") || Mapping.isCount(size))
                || !List.of("compact", "scatter", "platform").contains(order)) {
            throw LaunchException.input("the domain " + Words.excerpt(text) + " is not one of core, socket, numa, node,"
                    + " cache, cache1, cache2, cache3, auto, SIZE[:compact|scatter|platform], [MASK,...]");
        }
        int threads = size.equals("auto") ? 0 : Mapping.number("the domain's size", size);
        return (machine, ranks) -> {
            int each = threads > 0 ? threads : Math.max(1, machine.cpus().cardinality() / ranks);
            List<BitSet> compact = ObjectLayout.enough(machine, Level.HWTHREAD, each);
            return ObjectLayout.groups(
                    switch (order) {
                        case "scatter" -> scattered(machine);
                        case "platform" -> CpuList.singles(machine.cpus());
                        default -> compact;
                    },
                    each);
        };
    }

    /** Each hardware thread as far as can be from the one before: the sockets in turn, then their cores. */
    private static List<BitSet> scattered(Topology machine) {
        List<List<BitSet>> sockets = new ArrayList<>();
        for (BitSet socket : machine.objects(Level.SOCKET)) {
            sockets.add(ObjectLayout.inTurn(machine.objects(Level.CORE).stream()
                    .filter(socket::intersects)
                    .map(CpuList::singles)
                    .toList()));
        }
        return ObjectLayout.inTurn(sockets);
    }

    private static BitSet mask(String text) {
        String digits = text.startsWith("0x") ? text.substring(2) : text;
        BitSet cpus = new BitSet();
        boolean valid = digits.length() <= CpuList.MAX_CPUS / 4;
        for (int i = 0; valid && i < digits.length(); i++) {
            int digit = Character.digit(digits.charAt(digits.length() - 1 - i), 16);
            valid = digit >= 0;
            for (int bit = 0; bit < 4; bit++) {
                cpus.set(4 * i + bit, (digit >> bit & 1) == 1);
            }
        }
        if (!valid || cpus.isEmpty()) {
            throw LaunchException.input(Words.excerpt(text) + " is not a hexadecimal mask of CPUs");
        }
        return cpus;
    }
}
