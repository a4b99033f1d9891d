package jlaunch.torque;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import jlaunch.api.ProxyStarts;
import jlaunch.api.StartCommand;
import jlaunch.api.TextFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test plays the MOM, one reply at a time, on a socket of its own. */
@Timeout(60)
class TmSpawnerTest implements ProxyStarts {
    private static final int ERROR = 999;

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();
    private Runnable close;
    private Socket mom;
    private InputStream in;

    private record Request(int command, int event, int node) {}

    TmSpawnerTest() throws IOException {}

    @AfterEach
    void hangUp() throws IOException {
        listener.close();
        mom.close();
        close.run();
    }

    /** Starts a launch on hosts n0, n1 and so on, and returns the event of its init request. */
    private int launch(int hosts, int answerMillis) throws IOException {
        List<String> names = IntStream.range(0, hosts).mapToObj(i -> "n" + i).toList();
        new TmSpawner(
                        new PbsJob(Captures.jobScript().with("PBS_MOMPORT", "" + listener.getLocalPort())),
                        new NodeFile(new TextFile("nodes", String.join("\n", names))),
                        IntStream.range(0, hosts)
                                .mapToObj(i -> new TmSpawner.Task(names.get(i), i, List.of("/proxy")))
                                .toList(),
                        this,
                        answerMillis)
                .start();
        mom = listener.accept();
        mom.setTcpNoDelay(true);
        in = new BufferedInputStream(mom.getInputStream());
        return request().event;
    }

    private void launchAndInit(int hosts, int answerMillis) throws IOException {
        answerInit(launch(hosts, answerMillis), hosts);
    }

    private void answerInit(int event, int slots) throws IOException {
        reply(0, event, slots);
        send(IntStream.range(0, slots).toArray());
        mom.getOutputStream().write("+70.node1-1+0".getBytes(ISO_8859_1));
    }

    private Request request() throws IOException {
        assertThat(new String(in.readNBytes(49), ISO_8859_1)).isEqualTo("+5+2+70.node12+32" + "0".repeat(32));
        int command = Dis.readInt(in);
        int event = Dis.readInt(in);
        assertThat(Dis.readInt(in)).isEqualTo(1);
        if (command == 100) {
            return new Request(command, event, -1);
        }
        int node = Dis.readInt(in);
        int argumentsOrTask = Dis.readInt(in);
        for (int i = 0; command == 102 && i <= argumentsOrTask; i++) {
            Dis.skipString(in);
        }
        return new Request(command, event, node);
    }

    private void reply(int result, int event, int value) throws IOException {
        send(5, 2, result, event, value);
    }

    private void send(int... numbers) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        IntStream.of(numbers).forEach(number -> Dis.write(out, number));
        out.writeTo(mom.getOutputStream());
    }

    @Test
    void thousandsOfTasksAreEachReportedOnceWithTheirOwnStatus() throws Exception {
        int hosts = 3000;
        launchAndInit(hosts, 30_000);
        List<Request> obits = new ArrayList<>();
        while (obits.size() < hosts) {
            Request request = request();
            if (request.command == 102) {
                reply(0, request.event, request.node + 2);
            } else {
                obits.add(request);
            }
        }
        assertThat(reports).isEmpty();
        for (Request obit : obits.reversed()) {
            reply(0, obit.event, obit.node % 100);
            assertThat(reports.take())
                    .startsWith("n" + obit.node + ": ")
                    .contains("exited with status " + obit.node % 100 + ";");
        }
        assertThat(in.read()).isEqualTo(-1);
        assertThat(reports).isEmpty();
    }

    @Test
    void aRefusedSpawnAndAFailedExecAreToldApart() throws Exception {
        launchAndInit(2, 30_000);
        Request first = request();
        reply(ERROR, request().event, 17000);
        assertThat(reports.take()).startsWith("n1: Torque could not start the proxy: error 17000 (system error)");
        reply(0, first.event, 2);
        reply(0, request().event, 254);
        assertThat(reports.take()).startsWith("n0: Torque's task /proxy could not be run");
    }

    @Test
    void lateRepliesToAnEarlierLaunchAreSkipped() throws Exception {
        int init = launch(1, 30_000);
        reply(0, 3, 271);
        answerInit(init, 1);
        Request spawn = request();
        reply(ERROR, 2, 17000);
        reply(0, Integer.MAX_VALUE, 0);
        reply(0, spawn.event, 2);
        reply(0, request().event, 7);
        assertThat(reports.take()).contains("exited with status 7");
    }

    @Test
    void aMomThatDoesNotAnswerInitIsGivenUpOn() throws Exception {
        launch(1, 1000);
        assertThat(reports.take()).startsWith("n0: ").contains("gave no answer in 1 s");
    }

    @Test
    void aRunningTaskMayOutlastTheDeadline() throws Exception {
        launchAndInit(1, 1000);
        reply(0, request().event, 2);
        Request obit = request();
        Thread.sleep(1300);
        reply(0, obit.event, 265);
        assertThat(reports.take()).contains("was killed by signal 9");
    }

    @Test
    void aMomThatHangsUpIsExplainedWithoutShowingTheCookie() throws Exception {
        launch(1, 30_000);
        mom.close();
        assertThat(reports.take()).contains("hung up", "PBS_JOBCOOKIE").doesNotContain("0".repeat(32));
    }

    @Test
    void aNodeFileOfAnotherLengthStartsNothing() throws Exception {
        answerInit(launch(2, 30_000), 4);
        assertThat(reports.take()).endsWith("it knows 4 slots, but nodes lists 2");
        assertThat(in.read()).isEqualTo(-1);
    }

    @Test
    void closingHangsUpOnAnObitThatNeverComes() throws Exception {
        launchAndInit(1, 30_000);
        reply(0, request().event, 2);
        assertThat(request().command).isEqualTo(104);
        close.run();
        assertThat(in.read()).isEqualTo(-1);
    }

    @Override
    public void run(StartCommand command) {
        throw new AssertionError("Torque needs no command");
    }

    @Override
    public String secret() {
        throw new AssertionError("the MOM must not be told the secret");
    }

    @Override
    public void ended(String host, String words) {
        reports.add(host + ": " + words);
    }

    @Override
    public void onClose(Runnable action) {
        close = action;
    }
}
