package jlaunch.proxy.rank;

import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Spawn;

/** Starts the processes of one app on this node: in its directory, with the caller's umask and limits. It blocks. */
public final class RankStarter {
    /** A program or directory that a rank cannot have, with the status that a shell would give. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final int rank;
        private final int status;

        Refusal(int rank, int errno, String message) {
            super(message);
            this.rank = rank;
            status = errno == Errno.ENOENT ? 127 : 126;
        }

        public int rank() {
            return rank;
        }

        public int status() {
            return status;
        }
    }

    private final App app;
    private final Caller caller;
    private final Map<Limit, Long> limits;
    private final String program;

    /** Finds the program and checks the directory, so that a world with a mistake starts nothing on the node. */
    public RankStarter(int firstRank, App app, Caller caller, Map<Limit, Long> limits) {
        this.app = app;
        this.caller = caller;
        this.limits = limits;
        program = find(firstRank);
    }

    private String find(int rank) {
        int errno = Spawn.whyNotEnterable(app.directory());
        if (errno != 0) {
            throw refusal(
                    rank,
                    errno,
                    Errno.EACCES,
                    "cannot enter the directory " + app.directory() + ": " + Errno.text(errno));
        }
        ProgramSearch found = app.findProgram(caller.directory());
        if (found.errno() != 0) {
            throw cannotRun(rank, found.errno(), found.why());
        }
        return found.path();
    }

    /** Starts a rank and returns its pid. The arguments begin with the app's program. */
    public int start(int rank, List<String> arguments, Spawn spawn, Wiring wiring) {
        wiring.attach(spawn);
        spawn.directory(app.directory());
        spawn.umask(caller.umask());
        spawn.limit(limits);
        int pid = spawn.startProgramOrScript(program, arguments);
        if (pid < 0) { // The directory or the program may have gone since.
            String now = find(rank);
            pid = now.equals(program) ? pid : spawn.startProgramOrScript(now, arguments);
        }
        if (pid < 0) {
            throw cannotRun(rank, -pid, explain(-pid));
        }
        wiring.started(pid);
        return pid;
    }

    private static String explain(int errno) {
        return switch (errno) {
            case Errno.ENOENT -> "its interpreter is missing, or its first line ends in a carriage return";
            case Errno.EAGAIN -> "no more processes are allowed; raise ulimit -u";
            default -> Errno.text(errno);
        };
    }

    private RuntimeException cannotRun(int rank, int errno, String why) {
        String name = app.arguments().getFirst();
        return refusal(rank, errno, errno, "cannot run " + (name.isEmpty() ? Words.excerpt(name) : name) + ": " + why);
    }

    /** That the node is out of processes or memory, or that its disk fails, says nothing about the program. */
    private static RuntimeException refusal(int rank, int errno, int reportedAs, String message) {
        return Errno.isMachinesFault(errno) ? LaunchException.system(message) : new Refusal(rank, reportedAs, message);
    }
}
