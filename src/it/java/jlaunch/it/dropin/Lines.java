package jlaunch.it.dropin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import jlaunch.it.MpiLibrary;

/** Makes up a command line of one launcher, with its host file, variables and batch job, for resources/dropin/compare. */
final class Lines {
    /**
     * A line of shell.
     *
     * @param traits the rows of the migration page's deliberate differences that would excuse it
     * @param leniencies those that would excuse running it where the real launcher refuses
     */
    record Case(String text, Set<String> traits, Set<String> leniencies) {}

    private final Random random;
    private final MpiLibrary library;
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final List<String> before = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final Set<String> traits = new LinkedHashSet<>();
    private final Set<String> leniencies = new LinkedHashSet<>();
    private final List<String> hosts = new ArrayList<>(List.of("a", "b", "c"));
    private int jobSlots;

    private Lines(MpiLibrary library, Random random) {
        this.library = library;
        this.random = random;
    }

    static Case next(MpiLibrary library, Random random) {
        Lines line = new Lines(library, random);
        line.chooseHosts();
        if (library.isOpenMpi()) {
            line.openMpi();
        } else {
            line.hydra();
        }
        line.before.add("run " + String.join(" ", line.words));
        return new Case(String.join("; ", line.before), line.traits, line.leniencies);
    }

    private void chooseHosts() {
        if (oneIn(3)) {
            jobSlots = upTo(3);
            before.add("job a,b,c " + jobSlots);
        } else if (oneIn(3)) {
            hosts.set(0, "head");
        }
        Collections.shuffle(hosts, random);
        hosts.subList(upTo(3), 3).clear();
        if (oneIn(4)) {
            hosts.add(hosts.get(random.nextInt(hosts.size())));
        }
        before.add("export C=inherited");
    }

    private void hydra() {
        boolean intel = library == MpiLibrary.INTEL_MPI;
        List<String> entries = hosts.stream()
                .map(host -> oneIn(2) ? host : host + ":" + upTo(3))
                .toList();
        String source = any("", "-hosts", "-host", "-f", "-hostfile", "-machinefile", "variable");
        if (source.equals("-hosts") || source.equals("-host")) {
            words.add(source + " " + String.join(",", entries));
        } else if (!source.isEmpty()) {
            hostFile(entries);
            if (source.equals("variable")) {
                before.add("export " + (intel ? "I_MPI_" : "") + "HYDRA_HOST_FILE=hosts");
            } else {
                words.add(source + " hosts");
            }
        }
        String perNode = intel ? any("", "", "-ppn", "-perhost", "-rr", "variable") : any("", "-ppn");
        switch (perNode) {
            case "" -> {
                if (intel
                        && jobSlots != 0
                        && jobSlots != cores
                        && !source.isEmpty()
                        && !source.equals("-machinefile")) {
                    traits.add("Hosts that Intel MPI is given inside a job");
                }
            }
            case "-rr" -> words.add("-rr");
            case "variable" -> before.add("export I_MPI_PERHOST=" + upTo(3));
            default -> words.add(perNode + " " + upTo(3));
        }
        words.add(any("", "-genv A 1", "-genv A=1", "-genvall", "-genv C 1"));
        int programs = oneIn(3) ? 2 : 1;
        for (int i = 0; i < programs; i++) {
            words.add(programs == 1 && oneIn(3) ? "" : any("-n ", "-np ") + upTo(6 / programs));
            words.add(any("", "", "-env B " + i, "-env A 2", "-wdir /usr"));
            words.add("$who p" + i + (i + 1 < programs ? " :" : ""));
        }
    }

    private void openMpi() {
        boolean version4 = library == MpiLibrary.OPEN_MPI_4;
        String source = any("", "-H", "--host", "--hostfile", "--hostfile", "--machinefile", "variable");
        boolean counted = oneIn(2) && Set.copyOf(hosts).size() == hosts.size();
        int slots = upTo(3);
        String policy = any("", "", "--map-by slot", "--map-by node", "--map-by core", "-N", "ppr", "--rank-by node");
        boolean equalSlots = policy.endsWith("node") && !oneIn(3);
        List<Integer> counts =
                hosts.stream().map(_ -> equalSlots ? slots : upTo(3)).toList();
        List<String> entries = new ArrayList<>();
        boolean listed = source.equals("-H") || source.equals("--host");
        for (int i = 0; i < hosts.size(); i++) {
            entries.add(hosts.get(i) + (!counted ? "" : (listed ? ":" : " slots=") + counts.get(i)));
        }
        if (listed) {
            words.add(source + " " + String.join(oneIn(2) ? "," : " " + source + " ", entries));
        } else if (source.equals("variable") && jobSlots == 0) {
            hostFile(entries);
            before.add("export " + (version4 ? "OMPI_MCA_orte" : "PRTE_MCA_prte") + "_default_hostfile=$PWD/hosts");
        } else if (source.startsWith("-")) {
            hostFile(entries);
            words.add(source + " hosts");
        }
        boolean perNode = policy.equals("-N") || policy.equals("ppr");
        words.add(policy.equals("-N") ? "-N " + upTo(2) : perNode ? "--map-by ppr:" + upTo(2) + ":node" : policy);
        if (perNode) {
            leniencies.add("`-N` or `ppr` beyond a host's slots");
        }
        if (policy.endsWith("node")
                && !perNode
                && (counted ? !equalSlots : Set.copyOf(hosts).size() < hosts.size())) {
            traits.add("Mapping or ranking by node over hosts with unequal slots");
        }
        boolean oversubscribe = oneIn(2);
        if (oversubscribe) {
            words.add("--oversubscribe");
            if (!version4 && !policy.startsWith("--map-by slot") && !policy.startsWith("--map-by node")) {
                traits.add("More ranks than slots under Open MPI 5");
            }
        }
        int programs = oneIn(4) ? 2 : 1;
        if (programs > 1 && perNode && oversubscribe) {
            traits.add("A second program under `-N` with `--oversubscribe`");
        }
        if (programs > 1 && !version4) {
            traits.add("A second program under Open MPI 5");
        }
        for (int i = 0; i < programs; i++) {
            words.add(
                    programs == 1 && oneIn(2)
                            ? ""
                            : any("-n ", "-np ") + upTo((oversubscribe && !perNode ? 6 : 3) / programs + programs - 1));
            words.add(any("", "", "-x A=" + i, "-x B=b -x C", "--wdir /usr"));
            words.add("$who p" + i + (i + 1 < programs ? " :" : ""));
        }
    }

    private void hostFile(List<String> entries) {
        before.add("printf '" + any("", "# hosts\\n") + String.join(any("\\n", "\\n\\n"), entries) + "\\n' >hosts");
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    private int upTo(int most) {
        return 1 + random.nextInt(most);
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
