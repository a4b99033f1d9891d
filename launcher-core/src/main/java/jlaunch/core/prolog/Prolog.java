package jlaunch.core.prolog;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import jlaunch.api.Allocation;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.PrologContext;
import jlaunch.api.ResourceManager;
import jlaunch.api.Words;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FilledVariables;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.doctor.Checks;
import jlaunch.core.doctor.Diagnosis;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricPlan;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Problem;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.site.SiteFiles;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.Proxies;

/**
 * {@code --prolog}: what a scheduler's hooks run on one node. "check" reports the node's fabric problems, and "export"
 * prints the variables for a task. Both open no connection, end within a deadline, and give status
 * 0 whatever happens unless {@code --strict} is given: to a scheduler, any other status means a broken node.
 */
public final class Prolog {
    /** Unlike 1, no failure to start gives this status, so a script can tell the node's fault from its own. */
    private static final int NODE_PROBLEM = 3;

    private static final int DEADLINE_SECONDS = 10;
    private static final String SYSROOT = "JLAUNCH_SYSROOT";

    private final Options options;
    private final boolean root = Self.uid() == 0;
    private final Environment original;
    private final Environment environment;
    private final List<ResourceManager> managers;
    private final PrologContext context;
    private final String host;

    private Prolog(Options options, Environment given) {
        this.options = options;
        original = given;
        environment = FilledVariables.without(given);
        managers = new Plugins(forPlugins()).managers();
        context = managers.stream()
                .flatMap(manager -> manager.prologContext(environment).stream())
                .findFirst()
                .orElse(PrologContext.of(""));
        host = context.nodeName().orElseGet(Self::hostName);
    }

    /** Runs the role given as {@code --prolog=ROLE} or as the next word; any other words are the scheduler's. */
    public static int run(Options options, List<String> words, Environment environment) {
        boolean strict = options.has(Option.STRICT);
        try {
            int seconds = options.has(Option.TIMEOUT) // Not the variables for it: those limit the user's launches.
                    ? options.number(Option.TIMEOUT, 1, 3600).orElseThrow()
                    : DEADLINE_SECONDS;
            watch(seconds, strict ? NODE_PROBLEM : 0);
            Prolog prolog = new Prolog(options, environment);
            if (prolog.exports(options.value(Option.PROLOG).orElse(""), words)) {
                prolog.export();
                return 0;
            }
            return prolog.isHealthy() || !strict ? 0 : NODE_PROBLEM;
        } catch (RuntimeException e) {
            say(e instanceof LaunchException known ? known.reason() : "internal error: " + e);
            return strict ? LaunchException.Category.INPUT.exitStatus() : 0;
        }
    }

    private boolean exports(String role, List<String> words) {
        String first = role.isEmpty() && !words.isEmpty() ? words.getFirst() : Ascii.toLowerCase(role);
        if (first.equals("check") || first.equals("export")) {
            return first.equals("export");
        }
        if (!role.isEmpty()) {
            throw LaunchException.input("--prolog takes check or export, not " + Words.excerpt(role));
        }
        return context.beforeTask();
    }

    /** A sick driver can block a read of sysfs for ever. */
    private static void watch(int seconds, int status) {
        Thread watchdog = new Thread(() -> {
            Uninterruptibles.sleepUninterruptibly(seconds, TimeUnit.SECONDS);
            say("the prolog gave up after " + seconds + " s; a fabric driver or a file system does not answer");
            Self.exit(status);
        });
        watchdog.setDaemon(true);
        watchdog.start();
    }

    private boolean isHealthy() {
        String sysroot = sysroot();
        FabricReport report = Proxies.examine(sysroot);
        FabricRequest request = request(
                FabricRequest.Node.of(host, report, 0, OptionalInt.empty()),
                options.value(Option.MANAGER).orElse("none"),
                Environment.of(Map.of()));
        List<Problem> found = new ArrayList<>(Checks.ofRequirements(request));
        if (sysroot.isEmpty()) {
            Children children = new Children(new EventLoop(), true);
            found.addAll(Checks.ofTrials(request, Map.of(host, Proxies.tryAdapters(report, children, forPlugins()))));
        }
        // These are said and no more: a site file that does not say "require" must not drain a node.
        Checks.ofExpectations(request).forEach(problem -> say(problem.text()));
        Diagnosis diagnosis = Diagnosis.of(request, Map.of(), found);
        diagnosis.problems().forEach(problem -> say(problem.text()));
        return diagnosis.isHealthy();
    }

    private void export() {
        List<String> hosts = new ArrayList<>(List.of(host));
        String manager = "none";
        int slots = 0;
        int cpus = 0;
        for (ResourceManager candidate : managers) {
            Optional<Allocation> allocation = detect(candidate);
            if (allocation.isPresent()) {
                manager = candidate.name();
                String own = allocation.get().localHost().orElse(host);
                cpus = allocation.get().tasks().shapeOn(own).cpus();
                for (HostSlots entry : allocation.get().hosts()) {
                    if (entry.host().equals(own)) {
                        slots += entry.slots();
                    } else {
                        hosts.add(entry.host());
                    }
                }
                break;
            }
        }
        if (hosts.size() == 1 && (slots == 0 || context.hostsHidden())) {
            hosts.add("");
        }
        FabricRequest.Node node = FabricRequest.Node.of(
                host,
                Proxies.probe(sysroot()),
                context.localRank().map(PrologContext.LocalRank::count).orElse(Math.max(1, slots)),
                slots == 0 ? OptionalInt.empty() : OptionalInt.of(Math.max(slots, cpus)));
        FabricPlan plan = FabricChoice.choose(request(node, manager, environment), hosts);
        if (context.localRank().filter(rank -> rank.index() > 0).isEmpty()) {
            plan.warnings().forEach(Prolog::say);
        }
        write(StandardStreams.OWN.out(), Exports.lines(plan, context.localRank(), FilledVariables.names(original)));
    }

    /** A task on another node may inherit the name of a host file that only the job's first node has. */
    private Optional<Allocation> detect(ResourceManager manager) {
        try {
            return manager.detect(environment, host);
        } catch (LaunchException e) {
            return Optional.empty();
        }
    }

    private FabricRequest request(FabricRequest.Node node, String manager, Environment user) {
        return new FabricRequest(
                List.of(node),
                MpiDetector.detect("", user, options.value(Option.MPI)),
                user,
                SiteFiles.read(siteFiles()),
                options.value(Option.FABRIC, Fabric::named),
                jobKey(),
                FabricRequest.memlockFix(manager, forPlugins()));
    }

    /** Nodes cannot agree on a random key without talking, so each derives the same one. */
    private String jobKey() {
        return Hashing.murmur3_128()
                .hashBytes(ByteText.encode(context.launch()))
                .toString();
    }

    private Environment forPlugins() {
        return root ? Environment.of(Map.of()) : environment;
    }

    /** The ending keeps a job's owner from having some other file of root's quoted in an error. */
    private List<String> siteFiles() {
        return SiteFiles.paths(environment).stream()
                .filter(path -> !root || isTrusted(path, path.endsWith(".yaml") || path.endsWith(".yml")))
                .toList();
    }

    private String sysroot() {
        String path = environment.get(SYSROOT).orElse("").replace("%h", host);
        return path.isEmpty() || !root || isTrusted(path, true) ? path : "";
    }

    private static boolean isTrusted(String path, boolean wellNamed) {
        boolean trusted = wellNamed && RootOwned.isTrusted(path);
        if (!trusted) {
            say("ignoring " + Words.excerpt(path)
                    + ": as root, a prolog reads only what root alone can change, and a site file must end in .yaml");
        }
        return trusted;
    }

    private static void say(String message) {
        write(2, "jlaunch: " + message + "\n");
    }

    private static void write(int fd, String text) {
        byte[] bytes = ByteText.encode(text);
        Fd.writeFully(fd, bytes, 0, bytes.length);
    }
}
