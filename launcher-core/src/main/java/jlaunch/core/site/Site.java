package jlaunch.core.site;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/**
 * What the site files say, merged. A file's top-level {@code fabrics}, {@code ports} and {@code env} are a rule without
 * conditions; among the rules that hold, the later one wins.
 *
 * @param files the files that were read, in order
 * @param groups named sets of hosts, in lower case
 * @param defaults for the options that a launch does not give; a later one wins
 */
public record Site(
        List<String> files,
        Optional<String> launcher,
        Optional<String> controlInterface,
        Map<String, Set<String>> groups,
        List<Rule> rules,
        List<Defaults> defaults) {

    public static final Site NONE =
            new Site(List.of(), Optional.empty(), Optional.empty(), Map.of(), List.of(), List.of());

    /** Options as they would be typed, and the file and line that they are from. */
    public record Defaults(String origin, String text) {}

    /** A family, and the versions from {@code oldest} to {@code newest}. */
    public record MpiRange(MpiFamily family, int oldest, int newest) {
        /** A program whose library is not known is taken to match, since it may well use this one. */
        boolean matches(MpiLibrary mpi) {
            if (!mpi.family().equals(family)) {
                return !mpi.linked();
            }
            return mpi.major() == 0 || (mpi.major() >= oldest && mpi.major() <= newest);
        }
    }

    /**
     * One rule. It holds if one of its hosts takes part and the program's library matches.
     *
     * @param origin its file and line, and the reason that it gives
     * @param hosts in lower case; absent for every host
     * @param mpi empty for every library
     * @param require the fabrics without which one of its hosts fails a check
     * @param use the ports that its hosts may use; likewise {@code avoid}
     * @param env for every rank of the job
     * @param nodeEnv for the ranks on its hosts
     */
    public record Rule(
            String origin,
            Optional<Set<String>> hosts,
            List<MpiRange> mpi,
            Optional<List<Fabric>> fabrics,
            Optional<List<Fabric>> require,
            Optional<List<String>> use,
            Optional<List<String>> avoid,
            Map<String, String> env,
            Map<String, String> nodeEnv) {

        /** A rule's {@code n1} covers {@code N1.example.org}. */
        public boolean covers(String host) {
            if (hosts.isEmpty()) {
                return true;
            }
            String name = Ascii.toLowerCase(host);
            int dot = name.indexOf('.');
            return hosts.get().contains(name) || (dot > 0 && hosts.get().contains(name.substring(0, dot)));
        }

        /** Whether all of the rule applies. Otherwise only variables that no other family reads are safe to set. */
        public boolean isCertain(MpiLibrary library) {
            return mpi.isEmpty() || library.linked();
        }

        /** Whether the rule may be meant for this library. */
        public boolean suits(MpiLibrary library) {
            return mpi.isEmpty() || mpi.stream().anyMatch(range -> range.matches(library));
        }
    }
}
