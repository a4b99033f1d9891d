package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** Turns Intel MPI's pinning variables, and its {@code -binding} option, into a value of {@code -bind-to}. */
final class IntelPinning {
    static final String EXCLUDED = "I_MPI_PIN_PROCESSOR_EXCLUDE_LIST";

    private static final String PIN = "I_MPI_PIN";
    private static final String DOMAIN = "I_MPI_PIN_DOMAIN";
    private static final String ORDER = "I_MPI_PIN_ORDER";
    private static final String CELL = "I_MPI_PIN_CELL";
    private static final String LIST = "I_MPI_PIN_PROCESSOR_LIST";
    private static final List<String> ORDERS = List.of("bunch", "compact", "range", "scatter", "spread");

    private IntelPinning() {}

    /** Empty if no variable is set. As under Intel's launcher, a processor list beats a domain. */
    static String bindTo(Environment variables) {
        if (!Options.isYes(variables.get(PIN).orElse("on").strip())) {
            return "none";
        }
        Optional<String> list = value(variables, LIST).or(() -> value(variables, "I_MPI_PIN_PROCS"));
        if (list.isPresent()) {
            return processorList(list.get());
        }
        Optional<String> domain = value(variables, DOMAIN);
        String order = oneOf(variables, ORDER, ORDERS).map(word -> ":" + word).orElse("");
        String cell = oneOf(variables, CELL, List.of("core", "unit"))
                .map(word -> ":cell=" + word)
                .orElse("");
        boolean asked = domain.isPresent()
                || !(order + cell).isEmpty()
                || variables.get(PIN).isPresent()
                || variables.get(EXCLUDED).isPresent();
        return asked ? "domain:" + domain.orElse("auto") + order + cell : "";
    }

    /** The variables that {@code -binding "domain=socket;order=compact"} stands for. */
    static Environment withOption(Environment variables, String option) {
        Map<String, String> set = new HashMap<>(Map.of(PIN, "on"));
        for (String parameter :
                Splitter.on(';').trimResults().omitEmptyStrings().split(option)) {
            List<String> pair = Splitter.on('=').trimResults().limit(2).splitToList(parameter);
            String value = pair.getLast();
            switch (pair.size() == 2 ? pair.getFirst() : "") {
                case "pin" -> set.put(PIN, value);
                case "cell" -> set.put(CELL, value);
                case "domain" -> set.put(DOMAIN, value);
                case "order" -> set.put(ORDER, value);
                case "map" -> set.put(LIST, ORDERS.contains(value) ? "allcores:map=" + value : value);
                default ->
                    throw LaunchException.input("-binding: " + Words.excerpt(parameter)
                            + " is not one of pin=, cell=, domain=, order=, map=");
            }
        }
        return variables.with(set);
    }

    /** Intel MPI's "0-2,8" gives each rank one CPU, where Hydra's would give the first rank three. */
    private static String processorList(String list) {
        List<String> parts = Splitter.on(":map=").limit(2).splitToList(list);
        String order = parts.size() == 2 ? parts.getLast() : "compact";
        String domain = switch (parts.getFirst()) {
            case "all" -> "1";
            case "allcores", "" -> "core:cell=core";
            case "allsocks" -> "socket";
            default -> "";
        };
        if (!domain.isEmpty() && ORDERS.contains(order)) {
            return "domain:" + domain + ":" + order;
        }
        try {
            return "list:" + String.join(",", Hostlist.expand("[" + list + "]"));
        } catch (LaunchException e) {
            throw LaunchException.input(LIST + ": " + Words.excerpt(list)
                    + " is not supported; give CPU numbers and ranges, or all, allcores or allsocks with :map=ORDER");
        }
    }

    private static Optional<String> oneOf(Environment variables, String name, List<String> choices) {
        Optional<String> value = value(variables, name);
        if (value.isPresent() && !choices.contains(value.get())) {
            throw LaunchException.input(
                    name + ": " + Words.excerpt(value.get()) + " is not one of " + String.join(", ", choices));
        }
        return value;
    }

    private static Optional<String> value(Environment variables, String name) {
        return variables.get(name).map(text -> text.strip().toLowerCase(Locale.ROOT));
    }
}
