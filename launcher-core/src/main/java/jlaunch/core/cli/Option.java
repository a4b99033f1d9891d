package jlaunch.core.cli;

import static jlaunch.core.cli.Option.Section.BINDING;
import static jlaunch.core.cli.Option.Section.ENVIRONMENT;
import static jlaunch.core.cli.Option.Section.FAILURE;
import static jlaunch.core.cli.Option.Section.MANY;
import static jlaunch.core.cli.Option.Section.MODES;
import static jlaunch.core.cli.Option.Section.RANKS;
import static jlaunch.core.cli.Option.Section.STARTING;
import static jlaunch.core.cli.Option.Section.STREAMS;

import java.util.List;
import java.util.Optional;
import jlaunch.api.Words;

/**
 * The one option table, behind the parser, the help, the manual page and shell completion. A row holds the spellings of
 * Hydra, Intel MPI and Open MPI, the usual one first; each works with one dash or two. A value in brackets is optional
 * and follows {@code =}. The variables stand in for an option that is not given. What else the other launchers
 * read is in the {@link PeerTable}.
 */
public enum Option {
    RANK_COUNT(RANKS, "-n -np -c", "N", "run N ranks of this program"),
    PER_NODE(RANKS, "-ppn -perhost -N -npernode -grr", "N", "put N ranks on each host in turn", "I_MPI_PERHOST"),
    ONE_PER_NODE(RANKS, "-pernode", "", "the same as -ppn 1"),
    ROUND_ROBIN(RANKS, "-rr -bynode", "", "deal the ranks out to the hosts, one at a time"),
    HOSTS(RANKS, "-hosts -hostlist -ghost", "HOSTS", "the hosts for all programs: a,b:4,n[01-16]"),
    HOST(RANKS, "-host -H", "HOSTS", "the hosts for this program; may be repeated"),
    HOST_FILE(
            RANKS,
            "-f -hostfile -machinefile -machine -default-hostfile",
            "FILE",
            "read the hosts from a file",
            "HYDRA_HOST_FILE I_MPI_HYDRA_HOST_FILE"),
    NO_LOCAL(RANKS, "-nolocal -skip-launch-node", "", "put no rank on this machine"),
    RANK_FILE(RANKS, "--rankfile -rf", "FILE", "place each rank by a line: rank N=HOST slot=CPUS"),
    RANK_BY(
            RANKS,
            "--rank-by",
            "ORDER",
            "number the ranks host after host (slot), across the hosts (node), or by core or socket"),
    OVERSUBSCRIBE(RANKS, "--oversubscribe", "", "allow more ranks than slots, which only Open MPI's defaults do not"),
    NO_OVERSUBSCRIBE(RANKS, "--nooversubscribe -no-oversubscribe", "", "refuse to run more ranks than there are slots"),
    CONFIG_FILE(RANKS, "-configfile --app", "FILE", "read programs and their options from a file, one a line"),
    UNIVERSE(
            RANKS,
            "-usize",
            "N",
            "MPI_UNIVERSE_SIZE: a number, system (the slots) or infinite",
            "MPIEXEC_UNIVERSE_SIZE"),
    PRINT_MAP(RANKS, "-print-rank-map --display-map", "", "show which ranks run where, then run"),

    DIRECTORY(ENVIRONMENT, "-wdir --wd", "DIR", "run this program in a directory"),
    GLOBAL_DIRECTORY(ENVIRONMENT, "-gwdir", "DIR", "run all programs in a directory"),
    PATH(ENVIRONMENT, "-path -gpath", "DIRS", "look for the programs here before the PATH"),
    GENV(ENVIRONMENT, "-genv", "NAME VALUE", "set a variable for all programs; NAME=VALUE works too"),
    GENV_LIST(ENVIRONMENT, "-genvlist", "NAMES", "pass on only these of your variables"),
    GENV_EXCLUDE(ENVIRONMENT, "-genvexcl", "NAMES", "pass on all of your variables but these"),
    GENV_NONE(ENVIRONMENT, "-genvnone", "", "pass on none of your variables"),
    GENV_ALL(ENVIRONMENT, "-genvall", "", "pass on all of your variables, as is the default"),
    ENV(ENVIRONMENT, "-env", "NAME VALUE", "as -genv, for this program"),
    ENV_LIST(ENVIRONMENT, "-envlist", "NAMES", "as -genvlist, for this program"),
    ENV_EXCLUDE(ENVIRONMENT, "-envexcl", "NAMES", "as -genvexcl, for this program"),
    ENV_NONE(ENVIRONMENT, "-envnone", "", "as -genvnone, for this program"),
    ENV_ALL(ENVIRONMENT, "-envall", "", "as -genvall, for this program"),
    EXPORT(ENVIRONMENT, "-x", "NAME[=VALUE]", "set or pass on a variable; before the first program, for all"),
    MCA(ENVIRONMENT, "--mca --gmca --omca --gomca", "KEY VALUE", "set OMPI_MCA_KEY for all programs"),
    PMIX_MCA(ENVIRONMENT, "--pmixmca --gpmixmca", "KEY VALUE", "set PMIX_MCA_KEY for all programs"),
    PRTE_MCA(ENVIRONMENT, "--prtemca", "KEY VALUE", "set a parameter of Open MPI's launcher, as PRTE_MCA_KEY would"),
    TUNE(ENVIRONMENT, "--tune", "FILE", "read -x and --mca options from a file"),
    PREPEND_ENV(ENVIRONMENT, "--prepend-env", "NAME VALUE", "put this and a colon before a variable, for all programs"),
    TORCH_ENV(ENVIRONMENT, "--torch-env", "", "set RANK, WORLD_SIZE, MASTER_ADDR and the rest, as torchrun does"),
    MPI(ENVIRONMENT, "--mpi", "FAMILY", "name the MPI library of a program that hides it, such as a script"),
    FABRIC(ENVIRONMENT, "--fabric", "NAME", "demand a fabric, such as infiniband, psm2, roce or tcp", "JLAUNCH_FABRIC"),
    NO_TUNING(ENVIRONMENT, "--no-tuning", "", "set none of the variables that speed up MPI_Init", "JLAUNCH_NO_TUNING"),

    BIND_TO(
            BINDING,
            "-bind-to -binding",
            "WHAT",
            "bind each rank to a hwthread, core, core:N, l3cache, numa, socket or user:LIST; none turns the default off",
            "HYDRA_BINDING"),
    MAP_BY(BINDING, "-map-by", "WHAT", "spread the ranks by node, or over such objects; ppr:N:node", "HYDRA_MAPPING"),
    CPUS_PER_RANK(BINDING, "--cpus-per-rank --cpus-per-proc", "N", "give each rank N CPUs, and as many OpenMP threads"),
    CPU_BIND(BINDING, "-cpu-bind", "CPUS", "Intel MPI's: so many CPUs for each rank, or list:0,1:2-3 for each its own"),
    CPU_LIST(BINDING, "--cpu-list --cpu-set", "CORES", "use only these of the job's cores, counted from 0"),
    HWTHREADS(
            BINDING,
            "--use-hwthread-cpus",
            "",
            "count hardware threads in place of cores; alone, bind each rank to one"),
    MEMBIND(BINDING, "-membind", "POLICY", "choose where a rank's memory lies", "HYDRA_MEMBIND"),
    GPUS(BINDING, "-gpus-per-proc", "N", "give each rank N of its node's visible GPUs"),
    REPORT_BINDINGS(BINDING, "-report-bindings", "", "show each rank's binding"),

    LABEL(STREAMS, "-l -prepend-rank", "", "start each line with [RANK]", "MPIEXEC_PREFIX_DEFAULT"),
    TAG_OUTPUT(STREAMS, "--tag-output", "", "start each line with [1,RANK]<stdout>:"),
    TIMESTAMP(STREAMS, "-prepend-timestamp --timestamp-output", "", "start each line with the time"),
    PREPEND(STREAMS, "-prepend-pattern", "PATTERN", "start each line with this; %r rank, %h host, %t time"),
    OUT_FILE(STREAMS, "-outfile-pattern -outfile", "PATTERN", "write stdout to files named like this"),
    ERR_FILE(STREAMS, "-errfile-pattern -errfile", "PATTERN", "write stderr to files named like this"),
    OUT_FOLDER(
            STREAMS,
            "--output-directory --output-filename",
            "DIR",
            "also write DIR/1/rank.N/stdout and stderr; with DIR:nocopy, only those"),
    MERGE(STREAMS, "--merge-stderr-to-stdout", "", "send the ranks' stderr where their stdout goes"),
    STDIN(STREAMS, "-stdin -s", "RANK", "who reads stdin: a rank (0), all or none"),

    TIMEOUT(
            FAILURE,
            "--timeout",
            "TIME",
            "end the job after this time, and show its ranks' call stacks",
            "MPIEXEC_TIMEOUT I_MPI_JOB_TIMEOUT"),
    STACKS(FAILURE, "--get-stack-traces --report-state-on-timeout", "", "what --timeout does anyway"),
    GRACE(
            FAILURE,
            "--grace",
            "TIME",
            "time for the ranks to end after a signal (10) or a failure (2)",
            "JLAUNCH_GRACE"),
    NO_CLEANUP(FAILURE, "-disable-auto-cleanup --enable-recovery", "", "let the other ranks go on when one fails"),
    PARDON(
            FAILURE,
            "--ignore-exit-codes",
            "",
            "take a rank's own exit status for no failure; a signal or MPI_Abort still is"),
    EXIT_CODES(FAILURE, "-print-all-exitcodes", "", "show every rank's exit status at the end"),
    START_TIMEOUT(
            FAILURE,
            "--start-timeout",
            "TIME",
            "time for a node to call back (60)",
            "JLAUNCH_START_TIMEOUT I_MPI_JOB_STARTUP_TIMEOUT"),
    PEER_TIMEOUT(
            FAILURE,
            "--peer-timeout",
            "TIME",
            "silence after which a node counts as lost (30)",
            "JLAUNCH_PEER_TIMEOUT"),

    MANAGER(STARTING, "-rmk", "NAME", "read this manager's allocation; user for none", "HYDRA_RMK I_MPI_HYDRA_RMK"),
    LAUNCHER(
            STARTING,
            "-launcher -bootstrap",
            "NAME",
            "start the proxies this way, such as ssh, rsh, jsch or fork",
            "HYDRA_LAUNCHER HYDRA_BOOTSTRAP I_MPI_HYDRA_BOOTSTRAP"),
    LAUNCHER_EXEC(
            STARTING,
            "-launcher-exec -bootstrap-exec",
            "PROGRAM",
            "run this in place of the launcher's usual program",
            "HYDRA_LAUNCHER_EXEC HYDRA_BOOTSTRAP_EXEC I_MPI_HYDRA_BOOTSTRAP_EXEC"),
    LAUNCHER_ARGUMENTS(
            STARTING,
            "-launcher-exec-args -bootstrap-exec-args",
            "WORDS",
            "more arguments for that program",
            "HYDRA_LAUNCHER_EXTRA_ARGS I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"),
    AGENT(
            STARTING,
            "--rsh-agent",
            "COMMAND",
            "where jlaunch would log in to a host, run this with the host and a command"),
    AGENT_ARGUMENTS(
            STARTING, "--rsh-agent-args", "WORDS", "more arguments for ssh or that command, but not for a scheduler's"),
    INTERFACE(
            STARTING,
            "-iface -localhost",
            "NAME",
            "the interface or address on which proxies call back",
            "HYDRA_IFACE I_MPI_HYDRA_IFACE"),
    PORTS(
            STARTING,
            "--port-range",
            "LOW:HIGH",
            "the ports on which proxies may call back",
            "MPIEXEC_PORT_RANGE MPIEXEC_PORTRANGE MPICH_PORT_RANGE MPICH_PORTRANGE MPICH_CH3_PORT_RANGE"
                    + " MPIR_CVAR_PORT_RANGE MPIR_CVAR_PORTRANGE MPIR_CVAR_CH3_PORT_RANGE MPIR_PARAM_PORT_RANGE"
                    + " MPIR_PARAM_PORTRANGE MPIR_PARAM_CH3_PORT_RANGE I_MPI_PORT_RANGE"),
    FAN_OUT(
            STARTING,
            "--fan-out -branch-count",
            "N",
            "connect at most N proxies to one node, and the rest through those (32)",
            "I_MPI_HYDRA_BRANCH_COUNT"),
    REMOTE_PATH(STARTING, "--remote-path", "PATH", "where jlaunch is on the other nodes", "JLAUNCH_REMOTE_PATH"),

    TASKS(MANY, "--tasks", "FILE", "run the launches of a file, one a line, side by side; - reads stdin"),
    TASK_OUTPUT(MANY, "--task-output", "DIR", "write task N's output to DIR/N.out and DIR/N.err"),
    TASK_LOG(MANY, "--task-log", "FILE", "record finished tasks here (the task file's name and .jlaunch-log)"),
    RESUME(
            MANY,
            "--resume",
            "[ALSO]",
            "skip the tasks that the log has as finished, but not the failed or older ones if named"),
    RETRIES(MANY, "--retries", "N", "run a failed task again, up to N times"),
    FAIL_FAST(MANY, "--fail-fast", "", "end all tasks when one has failed"),
    KEEP(MANY, "--keep", "", "run PROGRAM, a script or shell, with the proxies kept for each jlaunch inside it"),

    DROP_IN(MODES, "--drop-in", "", "take the defaults of the program's own launcher, as mpirun and mpiexec do"),
    EXPLAIN(MODES, "--explain", "[json]", "print the plan and start no rank"),
    TIMELINE(MODES, "--timeline", "FILE", "draw the tasks of a task log on their slots, as SVG; - reads stdin"),
    DOCTOR(MODES, "--doctor", "[json]", "check the nodes' fabrics and limits"),
    COMPARE_SSH(MODES, "--compare-ssh", "", "with --doctor in a batch job: compare with an ssh login"),
    INSPECT(MODES, "--inspect", "[json]", "show where the ranks of your running launch stand; a PID may follow"),
    PROLOG(MODES, "--prolog", "[ROLE]", "serve a scheduler's hook: check this node, or export a task's variables"),
    STRICT(MODES, "--strict", "", "with --prolog: fail if the node has a problem"),
    VERBOSE(MODES, "-verbose -v", "", "trace the launch", "HYDRA_DEBUG I_MPI_HYDRA_DEBUG"),
    TIMING(MODES, "--timing", "", "show where the launch's time went"),
    USAGE(MODES, "--usage", "[json]", "show the time, memory and network traffic that the ranks used"),
    HELP(
            MODES,
            "--help -h",
            "[FORMAT]",
            "print this help; or as markdown, man, bash or zsh; or others, for other launchers' settings"),
    VERSION(MODES, "--version -V -info", "", "print the version");

    /** The parts of the help, in order. */
    public enum Section {
        RANKS("Ranks and hosts"),
        ENVIRONMENT("Environment"),
        BINDING("Binding"),
        STREAMS("Input and output"),
        FAILURE("Failures and time limits"),
        STARTING("Starting the proxies"),
        MANY("Many launches"),
        MODES("Modes");

        final String title;

        Section(String title) {
            this.title = title;
        }
    }

    final Section section;
    final String help;
    final String values;
    private final String spellings;
    private final String variables;

    Option(Section section, String spellings, String values, String help) {
        this(section, spellings, values, help, "");
    }

    Option(Section section, String spellings, String values, String help, String variables) {
        this.section = section;
        this.spellings = spellings;
        this.values = values;
        this.help = help;
        this.variables = variables;
    }

    /** The option with this name, given without its dashes. */
    static Optional<Option> named(String name) {
        String oneDash = " -" + name + " ";
        String twoDashes = " --" + name + " ";
        for (Option option : values()) {
            if (option.spellings.contains(name) && name.indexOf(' ') < 0) {
                String padded = " " + option.spellings + " ";
                if (padded.contains(oneDash) || padded.contains(twoDashes)) {
                    return Optional.of(option);
                }
            }
        }
        return Optional.empty();
    }

    List<String> spellings() {
        return Words.of(spellings);
    }

    List<String> variables() {
        return variables.isEmpty() ? List.of() : List.of(variables.split(" "));
    }

    /** Its usual spelling. */
    public String spelling() {
        return spellings().getFirst();
    }

    /** How many words must follow it. */
    int arity() {
        return values.isEmpty() || values.startsWith("[") ? 0 : values.contains(" ") ? 2 : 1;
    }

    /** Whether it says how proxies are started and watched. */
    boolean isAboutProxies() {
        return section == STARTING || this == START_TIMEOUT || this == PEER_TIMEOUT;
    }

    /** Whether it is for a whole run of jlaunch, and not for one launch among many. */
    boolean isForTheRun() {
        return isAboutProxies()
                || section == MANY
                || (section == MODES && this != VERBOSE && this != TIMING && this != USAGE);
    }

    boolean namesHosts() {
        return this == HOSTS || this == HOST || this == HOST_FILE;
    }

    /** Whether it applies only to the program that it stands before. */
    boolean isPerProgram() {
        return this == RANK_COUNT
                || this == HOST
                || this == DIRECTORY
                || (ordinal() >= ENV.ordinal() && ordinal() <= EXPORT.ordinal());
    }
}
