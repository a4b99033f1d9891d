package jlaunch.proxy.pmix;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.TcpOwner;

/**
 * The loopback port that ranks are told is the PMIx server's. It costs three system calls, so libpmix need only be
 * started once somebody knocks.
 *
 * <p>libpmix believes a TCP client about its user, and waits for a newcomer's greeting with its only thread. So the
 * door asks the kernel who is calling and hangs up on other users, and passes on no client before all of its greeting
 * is here. The greeting must name a world, whose random name is the only proof where the kernel cannot say.
 */
final class Door {
    static final byte[] LOOPBACK = {127, 0, 0, 1};

    private static final int MOST_AT_ONCE = 256;

    /** Of callers whom the kernel has not vouched for, the oldest then makes room for the newest. */
    private static final int MOST_UNPROVEN = 512;

    /** After an error, which would come again at once. */
    private static final int PAUSE_MILLIS = 100;

    private final EventLoop loop;
    private final Consumer<Client> greeted;
    private final int listener = Sockets.listen(LOOPBACK, 0);
    private final int port = Sockets.localPort(listener);
    private final EventLoop.Watch watch;
    private final SequencedSet<Client> unproven = new LinkedHashSet<>();
    private int spare = -1;

    Door(EventLoop loop, Consumer<Client> greeted) {
        if (listener < 0) {
            throw LaunchException.system("cannot serve PMIx on the loopback interface: " + Errno.text(-listener));
        }
        this.loop = loop;
        this.greeted = greeted;
        watch = loop.watch(listener, this::answer);
    }

    int port() {
        return port;
    }

    void close() {
        watch.close();
        Fd.close(spare);
        unproven.forEach(Client::close);
    }

    private void answer() {
        for (int count = 0, fd; count < MOST_AT_ONCE && (fd = accept()) >= 0; count++) {
            TcpOwner owner = TcpOwner.ofPeer(fd);
            if (owner == TcpOwner.OTHER) {
                Fd.close(fd);
                continue;
            }
            Client client = new Client(loop, fd, this::admit);
            if (owner == TcpOwner.UNKNOWN && unproven.add(client) && unproven.size() > MOST_UNPROVEN) {
                unproven.removeFirst().close();
            }
        }
    }

    /** Out of descriptors, it lets one more caller in on the spare one, whose job then fails and says why. */
    private int accept() {
        if (spare < 0) {
            spare = Fd.memoryFile("jlaunch-spare");
        }
        int fd = Sockets.accept(listener);
        if (fd == -Errno.EMFILE && spare >= 0) {
            Fd.close(spare);
            spare = -1;
            fd = Sockets.accept(listener);
        }
        if (fd < 0 && fd != -Errno.EAGAIN) {
            watch.want(false, false);
            loop.after(PAUSE_MILLIS, () -> watch.want(true, false));
        }
        return fd;
    }

    private void admit(Client client) {
        unproven.remove(client);
        greeted.accept(client);
    }
}
