package jlaunch.control.protocol;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Self;

/**
 * What a program run by hand would inherit, and so what every rank gets.
 *
 * @param softLimits one for each {@link Limit}
 */
public record Caller(Environment environment, String hostName, String directory, int umask, List<Long> softLimits) {
    /** Stands for "the node's hard limit", whatever that is. */
    public static final long HIGHEST_ALLOWED = -2;

    /** This process's directory, umask and limits, with the given environment. */
    public static Caller current(Environment environment) {
        int umask = Self.umask(0077);
        Self.umask(umask);
        return of(Self.pid(), environment, Self.directory(), umask);
    }

    /** With the limits of a process on this machine. */
    public static Caller of(int pid, Environment environment, String directory, int umask) {
        List<Long> limits = new ArrayList<>();
        for (Limit limit : Limit.values()) {
            Limit.Bounds bounds = limit.of(pid);
            // The kernel sizes these two by each machine's memory; a user who left them alone did not choose them.
            boolean sizedByNode = (limit == Limit.NPROC || limit == Limit.SIGPENDING) && bounds.soft() == bounds.hard();
            limits.add(sizedByNode || limit == Limit.MEMLOCK ? HIGHEST_ALLOWED : bounds.soft());
        }
        return new Caller(environment, Self.hostName(), directory, umask, limits);
    }

    public Caller withEnvironment(Environment changed) {
        return new Caller(changed, hostName, directory, umask, softLimits);
    }

    void write(Encoder out) {
        out.map(environment.asMap()).string(hostName).string(directory).number(umask);
        softLimits.forEach(out::number);
    }

    static Caller read(Decoder in) {
        Caller caller =
                new Caller(Environment.of(in.map()), in.string(), in.string(), in.number(0, 0777), new ArrayList<>());
        while (caller.softLimits.size() < Limit.values().length) {
            caller.softLimits.add(in.longNumber());
        }
        return caller;
    }
}
