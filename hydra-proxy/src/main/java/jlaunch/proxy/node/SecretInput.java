package jlaunch.proxy.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import jlaunch.api.ByteText;
import jlaunch.control.fleet.ProxyArguments;
import jlaunch.control.wire.Secret;
import jlaunch.platform.linux.Fd;

/** The launch's secret as a proxy gets it: one line on stdin. */
final class SecretInput {
    private static final int LOOK_SECONDS = 3;
    private static final int CONNECT_MILLIS = 1000;

    private SecretInput() {}

    /** Does not wait for the end of stdin, which {@code qrsh} may never pass on. */
    static Secret read(ProxyArguments arguments) {
        StringBuilder line = new StringBuilder();
        byte[] chunk = new byte[64];
        int count;
        while (line.indexOf("\n") < 0
                && line.length() < chunk.length
                && awaitInput(arguments)
                && (count = Fd.read(0, chunk)) > 0) {
            line.append(ByteText.decode(chunk, 0, count));
        }
        return Secret.parse(line.toString().strip());
    }

    /** An srun that dies early leaves its tasks' stdin open and silent, so the wait also ends with the launcher. */
    private static boolean awaitInput(ProxyArguments arguments) {
        for (int left = arguments.startSeconds(); left > 0; left -= LOOK_SECONDS) {
            if (Fd.awaitReadable(0, Math.min(left, LOOK_SECONDS) * 1000)) {
                return true;
            }
            if (arguments.addresses().stream().noneMatch(address -> mayListen(address, arguments.port()))) {
                return false;
            }
        }
        return false;
    }

    private static boolean mayListen(String address, int port) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral(address), port), CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return e instanceof SocketTimeoutException;
        }
    }
}
