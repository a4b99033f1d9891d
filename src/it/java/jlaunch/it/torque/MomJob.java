package jlaunch.it.torque;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A job and its tasks on one node of the stand-in Torque. A folder that every node sees describes it: {@code nodes} is
 * the node file, {@code environment} the job script's, and {@code output} takes what tasks print.
 */
final class MomJob {
    private static final List<String> FOR_THE_JOB_SCRIPT_ONLY =
            List.of("PBS_NP", "USER", "LOGNAME", "SHELL", "PWD", "OLDPWD", "SHLVL", "_");
    private static final List<String> ON_THE_FIRST_NODE_ONLY = List.of("PBS_NODEFILE", "PBS_GPUFILE", "PBS_MICFILE");

    final List<String> nodes;

    private final Path folder;
    private final Map<String, String> environment = new TreeMap<>();
    private final Map<Integer, Process> tasks = new ConcurrentHashMap<>();

    /** The job script is task 1. */
    private final AtomicInteger lastTask = new AtomicInteger(1);

    MomJob(Path folder) throws IOException {
        this.folder = folder;
        nodes = Files.readAllLines(folder.resolve("nodes"));
        put(Files.readAllLines(folder.resolve("environment")), environment);
    }

    boolean hasCookie(String cookie) {
        return cookie.equals(environment.get("PBS_JOBCOOKIE"));
    }

    int nextTask() {
        return lastTask.incrementAndGet();
    }

    /** Starts a task as the job's owner: in a session of its own, in the home folder, with umask 077 and no stdin. */
    void spawn(int task, TmRequest request, int port) throws IOException {
        String host = nodes.get(request.node);
        Map<String, String> variables = new TreeMap<>(environment);
        FOR_THE_JOB_SCRIPT_ONLY.forEach(variables::remove);
        if (!host.equals(nodes.getFirst())) {
            ON_THE_FIRST_NODE_ONLY.forEach(variables::remove);
        }
        variables.put("PATH", "/bin:/usr/bin");
        variables.put("HOSTNAME", host);
        variables.put("PBS_MOMPORT", "" + port);
        variables.put("PBS_NODENUM", "" + nodes.stream().distinct().toList().indexOf(host));
        variables.put("PBS_VNODENUM", "" + request.node);
        variables.put("PBS_TASKNUM", "" + task);
        put(request.variables, variables);

        List<String> command = new ArrayList<>();
        String owner = Files.getOwner(folder).getName();
        if (!owner.equals(System.getProperty("user.name"))) {
            command.addAll(List.of("setpriv", "--reuid", owner, "--regid", owner, "--init-groups"));
        }
        // The real MOM leaves SIGPIPE ignored, and its child exits with 254 when it cannot run the program.
        command.addAll(List.of("setsid", "sh", "-c", """
                [ -x "$0" ] || { echo "PBS: $0: No such file or directory" >&2; exit 254; }
                umask 077; exec env -i --default-signal --ignore-signal=PIPE "$@"
                """, request.arguments.getFirst()));
        variables.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(request.arguments);
        tasks.put(
                task,
                new ProcessBuilder(command)
                        .directory(new File(environment.get("HOME")))
                        .redirectInput(new File("/dev/null"))
                        .redirectErrorStream(true)
                        .redirectOutput(
                                Redirect.appendTo(folder.resolve("output").toFile()))
                        .start());
    }

    boolean has(int task) {
        return tasks.containsKey(task);
    }

    void signal(int task, int signal) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + tasks.get(task).pid()).start();
    }

    /** Waits for a task. Java shows a signal as 128 plus its number, Torque as 256 plus. */
    int exitStatus(int task) {
        int status = tasks.get(task).onExit().join().exitValue();
        return status > 128 && status <= 128 + 64 ? status + 128 : status;
    }

    private static void put(List<String> entries, Map<String, String> variables) {
        for (String entry : entries) {
            variables.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
        }
    }
}
