package jlaunch.torque;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.ProxyStarts;
import jlaunch.api.StartCommand;

/**
 * Has the job's MOMs start the proxies, as tasks of the job. Torque's MOM is spoken to directly ({@link TmSpawner}).
 * The MOM of OpenPBS and PBS Pro wants its own framing and authentication, so there {@code pbs_tmrsh} runs once a host.
 * {@code pbsdsh} would do for neither: it exits with 0 when a task fails.
 *
 * <p>A task's stdin is {@code /dev/null}, so the launch's secret derives from the job's cookie.
 */
public final class PbsLauncher implements ProxyLauncher {
    static final String NAME = "pbs";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> aliases() {
        return List.of("torque", "tm");
    }

    @Override
    public Optional<String> secretVariable() {
        return Optional.of(PbsJob.COOKIE);
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        PbsJob job = job(request);
        NodeFile nodes = job.originalNodeFile();
        if (job.torqueVersion().isEmpty()) {
            return tmrshCommands(request, nodes);
        }
        List<StartCommand> described = new ArrayList<>();
        for (TmSpawner.Task task : tmTasks(request, nodes)) {
            List<String> call = ImmutableList.<String>builder()
                    .add("tm_spawn", Integer.toString(task.node()))
                    .addAll(task.arguments())
                    .build();
            described.add(new StartCommand(List.of(task.host()), call, request.environment(), true));
        }
        return described;
    }

    @Override
    public void start(ProxyRequest request, ProxyStarts starts) {
        PbsJob job = job(request);
        if (job.torqueVersion().isEmpty()) {
            ProxyLauncher.super.start(request, starts);
            return;
        }
        NodeFile nodes = job.originalNodeFile();
        new TmSpawner(job, nodes, tmTasks(request, nodes), starts, TmSpawner.ANSWER_MILLIS).start();
    }

    private static PbsJob job(ProxyRequest request) {
        PbsJob job = new PbsJob(request.environment());
        request.users().forEach((host, user) -> {
            if (!request.environment().get("USER").orElse("").equals(user)) {
                throw LaunchException.input("PBS starts tasks only as the job's owner, not as " + user + " on " + host
                        + "; leave the user out, or use -launcher ssh");
            }
        });
        return job;
    }

    private static List<TmSpawner.Task> tmTasks(ProxyRequest request, NodeFile nodes) {
        if (request.executable().isPresent() || !request.extraArguments().isEmpty()) {
            throw LaunchException.input("under Torque the pbs launcher runs no program, so it takes neither "
                    + "-launcher-exec nor arguments for one; add -launcher ssh to use them");
        }
        // Any other MOM loses such a request, or its answer.
        if (!PbsJob.onFirstNode(request.environment())) {
            throw LaunchException.input("Torque starts tasks only from a job's first node; "
                    + "run jlaunch from the job script, or use -launcher ssh");
        }
        return request.hosts().stream()
                .map(host -> new TmSpawner.Task(host, nodes.nodeId(host), request.proxyFor(host)))
                .toList();
    }

    private static List<StartCommand> tmrshCommands(ProxyRequest request, NodeFile nodes) {
        String program = request.executable()
                .orElseGet(() -> PbsConf.read(request.environment()).command("pbs_tmrsh"));
        // pbs_tmrsh takes the host's line in PBS_NODEFILE for its node id, and compares names exactly.
        Environment environment = request.environment().with("PBS_NODEFILE", nodes.path());
        List<StartCommand> commands = new ArrayList<>();
        for (String host : request.hosts()) {
            List<String> arguments = ImmutableList.<String>builder()
                    .add(program)
                    .addAll(request.extraArguments())
                    .add(nodes.spelling(host))
                    .addAll(request.proxyFor(host))
                    .build();
            commands.add(new StartCommand(List.of(host), arguments, environment, true));
        }
        return commands;
    }
}
