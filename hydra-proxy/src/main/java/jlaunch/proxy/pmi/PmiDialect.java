package jlaunch.proxy.pmi;

import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.wire.ByteQueue;
import org.jspecify.annotations.Nullable;

/** The wire format of one PMI version. */
interface PmiDialect {
    /** The longest request. A group barrier lists its ranks, and a spawn its arguments. */
    int LONGEST = 1 << 20;

    /** Takes the next request, if all of it has arrived. */
    @Nullable
    PmiMessage read(ByteQueue arrived);

    byte[] write(PmiMessage reply);

    static void requireCommand(String request) {
        if (!request.startsWith("cmd=")) {
            throw LaunchException.input(Words.excerpt(request) + " does not start with cmd=");
        }
    }
}
