package jlaunch.core.plan;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import jlaunch.core.cluster.Grant;

/**
 * The settings of a program's last launch from each host. The next gets the same if it has the same options, and as many
 * ranks and slots on the same nodes: which slots, its arguments and its number as a task do not matter, and the {@link LaunchPlan} puts in its own key.
 */
final class KnownSettings {
    private static final int MOST_HOSTS = 1024;

    /** Settings, and the launches that have had them since the last look at their program. */
    static final class Known {
        final Settings settings;
        private final SettingSource.Facts facts;
        private Look look;
        private String series = "";

        private Known(SettingSource.Facts facts, Look look, Settings settings) {
            this.facts = facts;
            this.look = look;
            this.settings = settings;
        }

        /** Names the {@linkplain jlaunch.control.protocol.NodeSetup#series series} of a world that has these settings too. */
        @SuppressWarnings("ReferenceEquality")
        String seriesOf(String world, Look itsLook) {
            if (look != itsLook || series.isEmpty()) {
                look = itsLook;
                series = world;
            }
            return series;
        }
    }

    private final SequencedMap<String, Known> byFirstHost = new LinkedHashMap<>();

    Optional<Known> find(SettingSource.Facts facts) {
        Known known = byFirstHost.get(facts.grant().map().hosts().getFirst());
        boolean holds = known != null
                && known.facts.request().sharesOptionsWith(facts.request())
                && areAlike(known.facts.grant(), facts.grant());
        return Optional.ofNullable(holds ? known : null);
    }

    void add(SettingSource.Facts facts, Look look, Settings settings) {
        byFirstHost.putLast(facts.grant().map().hosts().getFirst(), new Known(facts, look, settings));
        if (byFirstHost.size() > MOST_HOSTS) {
            byFirstHost.pollFirstEntry();
        }
    }

    @SuppressWarnings("ReferenceEquality") // A node's report is only replaced when it has made a new one.
    private static boolean areAlike(Grant one, Grant other) {
        boolean alike = one.map().hosts().equals(other.map().hosts())
                && one.map().ranks().equals(other.map().ranks())
                && one.identity().port() == other.identity().port();
        for (int node = 0; alike && node < one.members().size(); node++) {
            Grant.Member before = one.members().get(node);
            Grant.Member now = other.members().get(node);
            alike = before.report() == now.report()
                    && before.share().slots().length == now.share().slots().length;
        }
        return alike;
    }
}
