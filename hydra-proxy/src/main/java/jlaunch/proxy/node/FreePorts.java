package jlaunch.proxy.node;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Sockets;

/**
 * Finds TCP ports for ranks to listen on. A rank may take a minute to open its port, and until then the kernel would
 * offer it again, so recent ones are passed over.
 */
final class FreePorts {
    /** The kernel chooses among some 7,000. */
    private static final int REMEMBERED = 1024;

    private static final int TRIES = 64;

    private final SequencedSet<Integer> recent = new LinkedHashSet<>();

    /** 0 if there is none. */
    int next() {
        for (int i = 0; i < TRIES; i++) {
            int fd = Sockets.listen(new byte[4], 0);
            int port = fd < 0 ? fd : Sockets.localPort(fd);
            Fd.close(fd);
            if (port > 0 && recent.add(port)) {
                if (recent.size() > REMEMBERED) {
                    recent.removeFirst();
                }
                return port;
            }
        }
        return 0;
    }
}
