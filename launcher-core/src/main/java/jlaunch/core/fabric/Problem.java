package jlaunch.core.fabric;

import java.util.List;
import jlaunch.api.Hostlist;

/**
 * Something that keeps a job from its best fabric, with the nodes' faults behind it.
 *
 * @param harmless whether this job loses nothing by it, so that only {@code --doctor} mentions it
 */
public record Problem(String heading, List<Fault.Shared> faults, boolean harmless) {
    /** A launch lists so many different faults; {@code --doctor} lists them all. */
    private static final int MAX_FAULTS = 8;

    public static Problem of(String heading) {
        return new Problem(heading, List.of(), false);
    }

    public static Problem of(String heading, Fault.Tally faults) {
        return new Problem(heading, faults.all(), false);
    }

    public String brief() {
        int more = faults.size() - MAX_FAULTS;
        return more <= 0
                ? text()
                : new Problem(heading, faults.subList(0, MAX_FAULTS), harmless).text() + "\n  and " + more
                        + " more, which jlaunch --doctor lists";
    }

    public String text() {
        StringBuilder text = new StringBuilder(heading).append(faults.isEmpty() ? "" : ":");
        for (Fault.Shared shared : faults) {
            text.append("\n  " + Hostlist.fold(shared.hosts()) + ": "
                    + shared.fault().text());
            if (!shared.fault().fix().isEmpty()) {
                text.append("\n    fix: " + shared.fault().fix());
            }
        }
        return text.toString();
    }
}
