package jlaunch.platform.io;

import java.util.List;
import java.util.function.IntConsumer;
import jdk.internal.misc.Signal;
import jlaunch.platform.linux.QuitSignal;
import jlaunch.platform.linux.Signals;

/** Brings signals onto the event loop. One that the caller had ignored, as {@code nohup} does, stays ignored. */
public final class SignalTrap {
    /** The signals that are passed on to the ranks. */
    public static final List<Integer> FORWARDED =
            List.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.TERM, Signals.USR1, Signals.USR2);

    private SignalTrap() {}

    public static void install(EventLoop loop, Invocation invocation, List<Integer> signals, IntConsumer handler) {
        for (int signal : signals) {
            Runnable deliver = () -> {
                if (!invocation.ignores(signal)) {
                    handler.accept(signal);
                }
            };
            if (signal == Signals.QUIT) {
                QuitSignal.handle(() -> loop.post(deliver));
            } else {
                Signal.handle(new Signal(Signals.name(signal).substring("SIG".length())), _ -> loop.post(deliver));
            }
        }
    }
}
