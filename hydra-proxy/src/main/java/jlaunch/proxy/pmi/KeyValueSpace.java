package jlaunch.proxy.pmi;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A node's copy of a world's keys and values. A put is seen on its node at once, and everywhere after the next barrier.
 * Blanks around a key do not count: MVAPICH2 puts and gets {@code "ip0 "}.
 */
final class KeyValueSpace {
    /** What one node's ranks may put between two barriers; real libraries put a few kilobytes a rank. */
    private static final int MOST_UNSHARED = 32 << 20;

    private static final int ENTRY_OVERHEAD = 100;

    private final Map<String, String> values;
    private final Map<String, String> unshared = new LinkedHashMap<>();
    private long unsharedBytes;
    private @Nullable String missedKey;

    KeyValueSpace(Map<String, String> preset) {
        values = new HashMap<>(preset);
    }

    void put(String key, String value) {
        unsharedBytes += key.length() + value.length() + ENTRY_OVERHEAD;
        if (unsharedBytes > MOST_UNSHARED) {
            throw LaunchException.input("the node's ranks have put more than the limit of 32 MiB before a barrier");
        }
        values.put(key.strip(), value);
        unshared.put(key.strip(), value);
    }

    @Nullable
    String get(String key) {
        String value = values.get(key.strip());
        // Libraries try these in case the launcher has them.
        if (value == null && !key.startsWith("PMI_") && !key.equals("-NONEXIST-KEY")) {
            missedKey = key;
        }
        return value;
    }

    /** The puts that other nodes may lack. After a barrier of the whole world they lack none. */
    byte[] share(boolean withAll) {
        byte[] encoded =
                unshared.isEmpty() ? new byte[0] : new Encoder().map(unshared).toBytes();
        if (withAll) {
            unshared.clear();
            unsharedBytes = 0;
        }
        return encoded;
    }

    /** Takes what the nodes of a barrier shared. */
    void merge(byte[] shared) {
        for (Decoder in = new Decoder(shared); in.hasMore(); ) {
            values.putAll(in.map());
        }
    }

    /** The last key that was asked for and is still missing, with its nearest match. */
    Optional<String> describeMiss() {
        String key = missedKey;
        if (key == null || values.containsKey(key.strip())) {
            return Optional.empty();
        }
        String nearest = values.isEmpty()
                ? ""
                : "; the nearest that exists is " + Words.excerpt(Words.nearest(key, values.keySet()));
        return Optional.of("the last PMI key that was not found is " + Words.excerpt(key) + nearest);
    }
}
