package jlaunch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.net.UnknownHostException;
import java.util.concurrent.CountDownLatch;
import jlaunch.api.ByteText;
import jlaunch.api.ProxyStarts;

/** Runs one proxy through JSch: logs in, sends the secret on its stdin, and waits for its end. */
final class JschCommand {
    private JschCommand() {}

    /** Returns, once the command has failed or ended, the words that say why. */
    static String run(JschLogin login, String command, ProxyStarts starts) {
        try {
            Session session = login.connect();
            starts.onClose(session::disconnect);
            try {
                return execute(session, command, starts.secret());
            } finally {
                session.disconnect();
            }
        } catch (JSchException | IOException | InterruptedException | RuntimeException e) {
            Throwable cause = e.getCause();
            if (cause instanceof UnknownHostException) {
                return "jsch: cannot resolve " + cause.getMessage();
            }
            return "jsch: " + (cause instanceof IOException ? cause : e).getMessage();
        }
    }

    private static String execute(Session session, String command, String secret)
            throws JSchException, IOException, InterruptedException {
        ChannelExec channel = (ChannelExec) session.openChannel("exec");
        LastWords words = new LastWords();
        channel.setCommand(ByteText.encode(command));
        channel.setOutputStream(words, true);
        // JSch closes this stream when the channel ends, which is after the exit status has come.
        channel.setErrStream(words, false);
        OutputStream stdin = channel.getOutputStream();
        channel.connect(SshConfig.CONNECT_SECONDS * 1000);
        try (stdin) {
            stdin.write((secret + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            // The command has ended already, and its own words say more.
        }
        words.closed.await();
        int status = channel.getExitStatus();
        return (words.text() + "\n" + (status < 0 ? "jsch: the connection closed" : "jsch: exit status " + status))
                .strip();
    }

    /** Keeps the end of what the command printed. */
    private static final class LastWords extends OutputStream {
        private static final int KEPT = 4096;

        private final CountDownLatch closed = new CountDownLatch(1);
        private final StringBuilder text = new StringBuilder();

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            text.append(ByteText.decode(bytes, offset, length));
            text.delete(0, Math.max(0, text.length() - KEPT));
        }

        synchronized String text() {
            return text.toString().strip();
        }

        @Override
        public void close() {
            closed.countDown();
        }
    }
}
