package jlaunch.sge;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;

/**
 * Tight integration: one {@code qrsh -inherit} a host, so that Grid Engine limits, accounts for and cleans up the ranks.
 *
 * <p>Grid Engine ends the user's whole job when qrsh is killed or its task dies of a signal. So qrsh is never killed,
 * and the task is a shell that outlives the proxy. There is no {@code -V}, which would write the environment to a file
 * that everyone can read.
 */
public final class QrshLauncher implements ProxyLauncher {
    /**
     * The trap lets the shell survive the warnings that are sent to all of a job's processes. The empty line is the cue
     * for the secret: input that reaches qrsh before its task runs delays about one start in ten by a second.
     */
    private static final String SHIELD = "trap : HUP INT QUIT TERM USR1 USR2 XCPU; echo; \"$@\"; exit $?";

    @Override
    public String name() {
        return "sge";
    }

    @Override
    public List<String> aliases() {
        return List.of("qrsh");
    }

    @Override
    public boolean isRemoteShell() {
        return true;
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        Environment environment = request.environment();
        if (environment.get("JOB_ID").isEmpty()) {
            throw LaunchException.input("-launcher sge works only inside a Grid Engine job, and JOB_ID is not set");
        }
        String qrsh = request.executable().orElseGet(() -> findQrsh(environment));
        List<StartCommand> commands = new ArrayList<>();
        for (String host : request.hosts()) {
            List<String> arguments = new ArrayList<>(List.of(qrsh, "-inherit", "-noshell"));
            arguments.addAll(request.extraArguments());
            arguments.addAll(List.of(host, "/bin/sh", "-c", SHIELD, "jlaunch"));
            arguments.addAll(request.proxyFor(host));
            commands.add(new StartCommand(List.of(host), arguments, environment, false, true));
        }
        return commands;
    }

    /** A job's PATH often lacks Grid Engine's own directory. */
    private static String findQrsh(Environment environment) {
        return environment
                .get("SGE_ROOT")
                .flatMap(root -> environment.get("ARC").map(arch -> root + "/bin/" + arch + "/qrsh"))
                .filter(path -> new File(path).canExecute())
                .orElse("qrsh");
    }

    @Override
    public List<String> nodeVariables() {
        return SgeManager.NODE_VARIABLES;
    }
}
