package jlaunch.core.report;

import java.util.Arrays;
import java.util.function.Supplier;

/** The least, median and most of one measure over many ranks, some of whose values are only upper bounds. */
final class Spread {
    /** A value, or at most that. */
    record Value(long amount, boolean isBound) {}

    /** Twice the amount, and one more for a bound: that sorts, and takes eight bytes a rank. */
    private long[] values = new long[16];

    private int count;
    private long most = -1;
    private String whoHadMost = "";

    void add(long amount, boolean isBound, Supplier<String> who) {
        if (count == values.length) {
            values = Arrays.copyOf(values, 2 * count);
        }
        values[count++] = 2 * amount + (isBound ? 1 : 0);
        if (amount > most) {
            most = amount;
            whoHadMost = who.get();
        }
    }

    int count() {
        return count;
    }

    String whoHadMost() {
        return whoHadMost;
    }

    Value least() {
        return at(0);
    }

    /** Of an even number, the lower of the middle two. */
    Value median() {
        return at((count - 1) / 2);
    }

    Value most() {
        return at(count - 1);
    }

    private Value at(int index) {
        Arrays.sort(values, 0, count);
        return new Value(values[index] / 2, values[index] % 2 == 1);
    }
}
