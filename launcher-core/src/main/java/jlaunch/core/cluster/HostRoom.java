package jlaunch.core.cluster;

import java.util.BitSet;
import jlaunch.control.binding.Reservation;

/** The free slots and GPUs of one host. Slots and GPUs both count along the node's CPUs, so like positions are near. */
final class HostRoom {
    /**
     * What each rank of a launch takes here.
     *
     * @param gpuCount how many GPUs the host has, if {@code gpus} is not 0
     */
    record Demand(int slots, int gpus, int gpuCount) {}

    private final int slotCount;
    private final BitSet free = new BitSet();
    private final BitSet busyGpus = new BitSet();
    private boolean lost;

    HostRoom(int slotCount) {
        this.slotCount = slotCount;
        free.set(0, slotCount);
    }

    boolean hasRoom() {
        return !free.isEmpty();
    }

    /** How many such ranks fit now, or with {@code idle} when nothing runs. */
    int ranksThatFit(Demand demand, boolean idle) {
        int ranks = (idle ? slotCount : free.cardinality()) / demand.slots;
        int gpus = demand.gpuCount - (idle ? 0 : busyGpus.cardinality());
        return demand.gpus == 0 ? ranks : Math.min(ranks, gpus / demand.gpus);
    }

    int freeSlots() {
        return free.cardinality();
    }

    boolean isIdle() {
        return free.cardinality() == slotCount;
    }

    /** Takes what so many ranks need, as far as it is free. */
    Reservation take(int ranks, Demand demand, boolean confined) {
        BitSet slots = new BitSet();
        BitSet gpus = new BitSet();
        int at = 0;
        for (int rank = 0; rank < ranks && hasRoom(); rank++) {
            for (int i = 0; i < demand.gpus && busyGpus.nextClearBit(0) < demand.gpuCount; i++) {
                int gpu = busyGpus.nextClearBit(0);
                at = i == 0 ? (int) ((long) gpu * slotCount / demand.gpuCount) : at;
                busyGpus.set(gpu);
                gpus.set(gpu);
            }
            at = wholeRun(at, demand.slots);
            for (int i = 0; i < demand.slots && hasRoom(); i++) {
                at = free.nextSetBit(at) < 0 ? free.nextSetBit(0) : free.nextSetBit(at);
                free.clear(at);
                slots.set(at);
            }
        }
        return new Reservation(positions(slots), slotCount, confined, positions(gpus), demand.gpuCount);
    }

    private static int[] positions(BitSet set) {
        int[] positions = new int[set.cardinality()];
        for (int i = 0, at = -1; i < positions.length; i++) {
            at = set.nextSetBit(at + 1);
            positions[i] = at;
        }
        return positions;
    }

    /** Where the next free run starts that is in step with its length, and so splits no core; failing that, {@code from}. */
    private int wholeRun(int from, int length) {
        for (int at = Math.ceilDiv(from, length) * length; length > 1 && at + length <= slotCount; at += length) {
            if (free.nextClearBit(at) >= at + length) {
                return at;
            }
        }
        return from;
    }

    void giveBack(Reservation reservation) {
        for (int slot : reservation.slots()) {
            free.set(slot, !lost);
        }
        for (int gpu : reservation.gpus()) {
            busyGpus.clear(gpu);
        }
    }

    void lose() {
        lost = true;
        free.clear();
    }
}
