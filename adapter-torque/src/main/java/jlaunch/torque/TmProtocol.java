package jlaunch.torque;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.List;
import jlaunch.api.Words;

/**
 * The three requests of Torque's task manager protocol that a launch needs, and their replies, in {@link Dis}. The
 * caller numbers each request with an event, and replies come in any order.
 *
 * <pre>
 * request   protocol version job cookie command event own-task BODY
 * reply     protocol version result event BODY-or-error-code
 *
 * init      (nothing)                        count node... parent-job parent-node parent-task
 * spawn     node argc argument... "" (no variables)     task
 * obit      node task                        the exit status, once the task has ended
 * </pre>
 */
final class TmProtocol {
    private static final int INIT = 100;
    private static final int SPAWN = 102;
    private static final int OBIT = 104;
    private static final int OKAY = 0;

    private final String job;
    private final String cookie;
    private final int ownTask;
    private final int protocol;
    private final int version;

    /** @param value the error code if it failed; else the number of nodes, the task or the exit status */
    record Reply(int event, boolean failed, int value) {}

    TmProtocol(PbsJob job) {
        this.job = job.id();
        cookie = job.variable(PbsJob.COOKIE);
        ownTask = Words.number("PBS_TASKNUM", job.variable("PBS_TASKNUM"), 1, Integer.MAX_VALUE);
        // Torque 4 renumbered the protocol and left these messages as they were.
        String torque = job.torqueVersion().orElseThrow();
        boolean before4 = torque.startsWith("2.") || torque.startsWith("3.");
        protocol = before4 ? 2 : 5;
        version = before4 ? 1 : 2;
    }

    byte[] init(int event) {
        return header(INIT, event).toByteArray();
    }

    byte[] spawn(int event, int node, List<String> arguments) {
        ByteArrayOutputStream out = header(SPAWN, event);
        Dis.write(out, node);
        Dis.write(out, arguments.size());
        arguments.forEach(argument -> Dis.write(out, argument));
        Dis.write(out, "");
        return out.toByteArray();
    }

    byte[] obit(int event, int node, int task) {
        ByteArrayOutputStream out = header(OBIT, event);
        Dis.write(out, node);
        Dis.write(out, task);
        return out.toByteArray();
    }

    private ByteArrayOutputStream header(int command, int event) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Dis.write(out, protocol);
        Dis.write(out, version);
        Dis.write(out, job);
        Dis.write(out, cookie);
        Dis.write(out, command);
        Dis.write(out, event);
        Dis.write(out, ownTask);
        return out;
    }

    /**
     * Reads one reply. Nothing in a reply says what it answers, so the event of the init request tells its shape.
     *
     * @throws EOFException if the MOM hung up, which is how it refuses a wrong job or cookie
     */
    Reply read(InputStream in, int initEvent) throws IOException {
        int theirProtocol = Dis.readInt(in);
        int theirVersion = Dis.readInt(in);
        if (theirProtocol != protocol || theirVersion != version) {
            throw new ProtocolException(
                    "it speaks protocol " + theirProtocol + "." + theirVersion + ", not " + protocol + "." + version);
        }
        boolean failed = Dis.readInt(in) != OKAY;
        Reply reply = new Reply(Dis.readInt(in), failed, Dis.readInt(in));
        if (reply.event == initEvent && !failed) {
            for (int node = 0; node < reply.value; node++) {
                if (Dis.readInt(in) != node) {
                    throw new ProtocolException("it does not number the job's nodes from 0 up");
                }
            }
            Dis.skipString(in);
            Dis.readInt(in);
            Dis.readInt(in);
        }
        return reply;
    }

    static String describeError(int code) {
        String meaning = switch (code) {
            case 17000, 15012 -> " (system error)";
            case 17006 -> " (no such task or node)";
            case 15001 -> " (unknown job)";
            default -> "";
        };
        return "error " + code + meaning;
    }

    static String describeExit(int status) {
        // The MOM adds 256 to a signal's number, and its child exits with 254 when exec fails.
        if (status > 256) {
            return "was killed by signal " + (status - 256);
        }
        return status == 254 ? "could not be run" : "exited with status " + status;
    }
}
