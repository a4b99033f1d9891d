package jlaunch.control.protocol;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * How a rank ended, and what it used together with the descendants that it waited for.
 *
 * @param peakKib the largest resident size of any one of them
 * @param peakIsBound whether the true peak may be less: the kernel counts the proxy's size at the rank's start in
 */
public record RankEnd(int status, long wallMillis, long cpuMillis, long peakKib, boolean peakIsBound) {
    public static final RankEnd NEVER_STARTED = of(-1);

    /** With nothing known of its use. */
    public static RankEnd of(int status) {
        return new RankEnd(status, 0, 0, 0, true);
    }

    public boolean hasRun() {
        return status >= 0;
    }

    public void write(Encoder out) {
        out.number(status).number(wallMillis).number(cpuMillis).number(peakKib).flag(peakIsBound);
    }

    public static RankEnd read(Decoder in) {
        return new RankEnd(in.number(), in.longNumber(), in.longNumber(), in.longNumber(), in.flag());
    }
}
