package jlaunch.it.torque;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.it.Machine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the stand-in to a real Torque 6.1.2: two of them on loopback get the captured job and libtorque's bytes. */
class StandInMomIT {
    private final Map<String, ServerSocket> listeners = new HashMap<>();

    @TempDir
    Path spool;

    private Socket client;
    private List<String> written;
    private List<String> read;

    static String capture(String ending) throws IOException {
        return Files.readString(Machine.REPOSITORY.resolve("adapter-torque/src/test/resources/torque-6.1.2" + ending));
    }

    private static List<String> wire(String call) throws IOException {
        return capture("-tm-wire.txt")
                .lines()
                .filter(line -> line.startsWith(call))
                .map(line -> line.split("\"", -1)[1])
                .toList();
    }

    @BeforeEach
    void startTheCapturedJob() throws IOException {
        written = wire("write");
        read = wire("read");
        Path job = Files.createDirectory(spool.resolve("0.node1"));
        Files.writeString(job.resolve("nodes"), capture(".nodefile"));
        Files.writeString(job.resolve("environment"), capture("-job.env").replace("/home/alice", spool.toString()));
        for (String host : List.of("node1", "node2")) {
            listeners.put(host, new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1")));
            StandInMom.inBackground(new StandInMom(host, listeners.get(host), spool, this::address)::serve);
        }
        client = new Socket();
        client.connect(address("node2"));
        client.setSoTimeout(60_000);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        for (ServerSocket listener : listeners.values()) {
            listener.close();
        }
    }

    private InetSocketAddress address(String host) {
        return (InetSocketAddress) listeners.get(host).getLocalSocketAddress();
    }

    private void assertAnswer(String request, String... allowed) throws IOException {
        client.getOutputStream().write(request.getBytes(US_ASCII));
        assertThat(new String(client.getInputStream().readNBytes(allowed[0].length()), US_ASCII))
                .isIn(List.of(allowed));
    }

    /** Runs a task on the sister node, and returns what it printed. Both arguments are as they go on the wire. */
    private String runTask(String arguments, String status) throws IOException {
        assertAnswer(written.get(1).replace("+22+10/bin/sleep+230+3A=1", arguments), read.get(1));
        assertAnswer(written.get(2), "+5+2+0+3" + status);
        return Files.readString(spool.resolve("0.node1/output"));
    }

    @Test
    void itAnswersLibtorqueWithTheRealMomsBytes() throws IOException {
        assertAnswer(written.get(0), read.get(0));
        assertAnswer(written.get(1), read.get(1));
        // The task's death races with the answer to the signal.
        assertAnswer(written.get(2) + written.get(3), read.get(2) + read.get(3), read.get(3) + read.get(2));
    }

    @Test
    void aTaskGetsTheRealSistersEnvironment() throws IOException {
        // The real one was printed by a shell, which adds PWD.
        assertThat(runTask("+3+7/bin/sh+2-c+3env", "+0").lines())
                .containsExactlyInAnyOrderElementsOf(capture("-sister-task.env")
                        .replace("/home/alice", spool.toString())
                        .replace("30002", "" + address("node1").getPort())
                        .lines()
                        .toList());
    }

    @Test
    void aTaskStartsAtHomeWithAStrictUmaskAndNoStdin() throws IOException {
        assertThat(runTask("+3+7/bin/sh+2-c2+42pwd; umask; readlink /proc/$$/fd/0; exit 7", "+7"))
                .isEqualTo(spool + "\n0077\n/dev/null\n");
    }

    @Test
    void aMissingProgramEndsWith254() throws IOException {
        assertThat(runTask("+1+5/none", "3+254")).isEqualTo("PBS: /none: No such file or directory\n");
    }

    @Test
    void itHangsUpOnAWrongCookie() throws IOException {
        client.getOutputStream()
                .write(written.getFirst().replace("0000", "1111").getBytes(US_ASCII));
        assertThat(client.getInputStream().read()).isEqualTo(-1);
    }
}
