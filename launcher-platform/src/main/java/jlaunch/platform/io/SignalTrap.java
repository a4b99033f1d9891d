package jlaunch.platform.io;

import java.util.List;
import java.util.function.IntConsumer;
import jdk.internal.misc.Signal;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Signals;

/** Brings signals onto the event loop. One that the caller had ignored, as {@code nohup} does, stays ignored. */
public final class SignalTrap {
    /** The signals that are passed on to the ranks. */
    public static final List<Integer> FORWARDED =
            List.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.TERM, Signals.USR1, Signals.USR2);

    private SignalTrap() {}

    /** Trapping SIGQUIT replaces descriptor 3, so files that the user named must have been opened by now. */
    public static void install(EventLoop loop, Invocation invocation, List<Integer> signals, IntConsumer handler) {
        for (int signal : signals) {
            Runnable deliver = () -> {
                if (!invocation.ignores(signal)) {
                    handler.accept(signal);
                }
            };
            if (signal == Signals.QUIT) {
                int fd = Signals.quitAsDescriptor();
                loop.watch(fd, () -> {
                    if (Fd.read(fd, new byte[8]) > 0) {
                        deliver.run();
                    }
                });
            } else {
                Signal.handle(new Signal(Signals.name(signal).substring("SIG".length())), _ -> loop.post(deliver));
            }
        }
    }
}
