package jlaunch.proxy.pmix.link;

import java.util.function.Consumer;
import jlaunch.control.wire.Encoder;

/** Carries encoded calls to another process, and each one's reply back. */
public interface Line {
    /** For a call whose reply is of no interest. */
    Consumer<Reply> UNHEARD = _ -> {};

    void call(Encoder call, Consumer<Reply> done);
}
