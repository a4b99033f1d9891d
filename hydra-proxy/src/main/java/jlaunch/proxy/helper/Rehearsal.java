package jlaunch.proxy.helper;

import java.util.List;
import jlaunch.control.wire.Channel;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Sockets;
import jlaunch.proxy.pmix.helper.PmixHelper;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Line;
import jlaunch.proxy.pmix.link.Link;
import jlaunch.proxy.pmix.link.Orders;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;

/**
 * Plays both a proxy and its PMIx helper, to train the helpers' start-up cache. On a machine without libpmix the orders
 * fail, and still cover most of the way.
 */
final class Rehearsal implements Channel.Listener {
    private final Channel channel;
    private final Link link;

    private Rehearsal(EventLoop loop, int socket) {
        channel = Channel.local(loop, socket, this);
        link = new Link(channel::send, (_, done) -> done.accept(Reply.DONE));
    }

    /** Leaves the library's files in the current directory. */
    static void run() {
        HwlocExport.write("/nonexistent", "/dev/null");
        EventLoop loop = new EventLoop();
        Fd.Pair socket = Sockets.pair();
        PmixHelper helper = new PmixHelper(socket.theirs());
        Threads.start("helper", helper::run);
        helper.rehearse();
        Orders orders = new Orders.Sender(new Rehearsal(loop, socket.ours()).link);
        Info info = new Info().add(Key.JOBID, "w").add("procs", PmixValue.arrayOf(List.of(PmixProc.allOf("w"))));
        orders.start("libpmix.so.2", "localhost", ".", new byte[16], Line.UNHEARD);
        orders.register("w", List.of(0), List.of(info), List.of("."), Line.UNHEARD);
        orders.deregister("w", Line.UNHEARD);
        orders.ping(_ -> loop.stop());
        loop.run();
    }

    @Override
    public void received(Channel from, byte[] frame) {
        link.receive(frame);
    }

    @Override
    public void closed(Channel from, String why) {}
}
