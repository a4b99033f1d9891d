package jlaunch.proxy.pmix;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.TcpOwner;
import jlaunch.proxy.pmix.link.PmixProc;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DoorTest {
    @Test
    void aClientIsPassedOnOnlyWithAllOfItsGreetingAndHoldsUpNoOther() throws IOException {
        List<PmixProc> greeted = new ArrayList<>();
        try (EventLoop loop = new EventLoop()) {
            Door door = new Door(loop, client -> {
                greeted.add(client.name());
                client.close();
                loop.stop();
            });
            loop.after(30_000, loop::stop);
            byte[] slowOnes = greeting(0, "slow", 1);
            try (Socket slow = call(door.port());
                    Socket junk = call(door.port());
                    Socket quick = call(door.port())) {
                slow.getOutputStream().write(slowOnes, 0, 20);
                junk.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
                quick.getOutputStream().write(greeting(0, "quick", 2));
                loop.run();
                slow.getOutputStream().write(slowOnes, 20, slowOnes.length - 20);
                loop.run();

                assertThat(junk.getInputStream().read()).isEqualTo(-1);
            }
            door.close();
        }

        assertThat(greeted).containsExactly(new PmixProc("quick", 2), new PmixProc("slow", 1));
    }

    @Test
    void theKernelNamesACallerOnlyWhileItIsThere() throws IOException {
        int listener = Sockets.listen(Door.LOOPBACK, 0);
        int connection;
        try (Socket _ = call(Sockets.localPort(listener))) {
            assertThat(Fd.awaitReadable(listener, 30_000)).isTrue();
            connection = Sockets.accept(listener);

            assertThat(TcpOwner.ofPeer(connection)).isEqualTo(TcpOwner.THIS_USER);
        }
        assertThat(TcpOwner.ofPeer(connection)).isEqualTo(TcpOwner.OTHER);
        Fd.close(connection);
        Fd.close(listener);
    }

    @Test
    void aToolGivesItsUserAndGroupBeforeItsName() {
        assertThat(Greeting.caller(greeting(5, "world", 7))).contains(new PmixProc("world", 7));
    }

    @Property(seed = "1", tries = 300)
    void aGreetingThatIsCutShortNamesNobodyAndADamagedOneIsReadWithinItsBounds(
            @ForAll int length, @ForAll int place, @ForAll byte junk) {
        byte[] whole = greeting(0, "world", 7);
        byte[] cut = Arrays.copyOf(whole, Greeting.HEADER + Math.floorMod(length, whole.length - Greeting.HEADER));
        assertThat(Greeting.caller(cut)).isEmpty();

        whole[Math.floorMod(place, whole.length)] = junk;
        Greeting.caller(whole)
                .ifPresent(caller -> assertThat(caller.world().length()).isLessThan(whole.length));
    }

    private static Socket call(int port) throws IOException {
        Socket socket = new Socket(InetAddress.getByAddress(Door.LOOPBACK), port);
        socket.setSoTimeout(30_000);
        return socket;
    }

    /** Up to the rank; a real one goes on with versions. */
    private static byte[] greeting(int kind, String world, int rank) {
        ByteBuffer out = ByteBuffer.allocate(200).position(Greeting.HEADER);
        out.put("native\0".getBytes(US_ASCII)).putInt(8).putLong(0).put((byte) kind);
        if (kind != 0) {
            out.putInt(1000).putInt(1000);
        }
        out.put((world + "\0").getBytes(US_ASCII)).putInt(rank);
        out.order(ByteOrder.nativeOrder()).putInt(8, out.position() - Greeting.HEADER);
        return Arrays.copyOf(out.array(), out.position());
    }
}
