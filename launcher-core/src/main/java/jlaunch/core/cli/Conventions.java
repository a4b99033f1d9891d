package jlaunch.core.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.control.binding.Dialect;
import jlaunch.core.cli.HostOptions.Asked;
import jlaunch.core.cli.HostOptions.Listed;
import jlaunch.core.cli.HostOptions.Source;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.mpi.MpiLibrary;

/**
 * What a launcher makes of a command line where the words alone do not say. These are jlaunch's own conventions; under
 * another launcher's name, a {@link StandIn} has that launcher's.
 */
class Conventions {
    static final Conventions OWN = new Conventions(Optional::empty);

    private final Supplier<Optional<StandIn>> programsOwn;

    /** Finding the programs' own launcher reads their files, so it is only asked for where it matters. */
    Conventions(Supplier<Optional<StandIn>> programsOwn) {
        this.programsOwn = programsOwn;
    }

    /** The library whose launcher is being replaced. */
    Optional<MpiLibrary> replaced() {
        return Optional.empty();
    }

    /** The variables that the launcher goes by, given the caller's. */
    Environment variables(Environment environment) {
        return environment;
    }

    /** Whose habits it has in binding. */
    Dialect dialect() {
        return Dialect.JLAUNCH;
    }

    MapRequest.Numbering spanNumbering() {
        return MapRequest.Numbering.HOST_BY_HOST;
    }

    /**
     * In a job, a file of bare names stands for those hosts with all their slots. The ranks go round them one at a
     * time, as under Hydra, unless the program's own launcher would fill one host after another.
     */
    MapRequest map(Asked asked) {
        MapRequest request = map(asked, Conventions::sized);
        boolean goRound = request.perNode() == 0
                && request.hosts().size() > 1
                && isBareFile(asked.hosts())
                && programsOwn
                        .get()
                        .filter(own -> own.fillsBareHosts(asked.hosts().source()))
                        .isEmpty();
        return goRound ? request.withRules(request.rules().dealing(0, true)) : request;
    }

    /** The hosts as jlaunch itself counts their slots. */
    static List<HostEntry> sized(Listed listed) {
        return isBareFile(listed)
                ? listed.entries().stream().map(entry -> entry.withOwnSlots(1)).toList()
                : listed.entries();
    }

    /** A file that repeats a host has a line for each slot. */
    private static boolean isBareFile(Listed listed) {
        return listed.source() != Source.LIST
                && listed.entries().stream().noneMatch(HostEntry::hasCount)
                && HostEntry.oncePerHost(listed.entries()).size()
                        == listed.entries().size();
    }

    static MapRequest map(Asked asked, Function<Listed, List<HostEntry>> sizing) {
        List<MapRequest.Program> programs = asked.programs().stream()
                .map(program -> new MapRequest.Program(program.ranks(), sizing.apply(program.hosts())))
                .toList();
        return new MapRequest(programs, sizing.apply(asked.hosts()), asked.rules(), 0);
    }
}
