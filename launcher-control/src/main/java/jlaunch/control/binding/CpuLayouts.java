package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskShape;
import jlaunch.api.Words;

/** Chooses the layout that a request stands for, settling what it leaves open by its {@link Dialect}. */
final class CpuLayouts {
    /** Open MPI 4 keeps up to this many ranks on neighbouring cores. */
    private static final int FEW_RANKS = 2;

    private final CpuRequest request;
    private final String bindTo;
    private final Dialect dialect;
    private final boolean replacing;
    private final boolean few;

    private CpuLayouts(BindingSpec spec, int worldSize) {
        request = spec.cpus();
        bindTo = request.bindTo();
        dialect = spec.dialect();
        replacing = spec.replacing();
        few = worldSize <= FEW_RANKS;
    }

    /** No layout means no binding. */
    static Optional<CpuLayout> choose(BindingSpec spec, int worldSize, TaskShape job) {
        CpuLayouts choice = new CpuLayouts(spec, worldSize);
        Mapping mapping = spec.mapping();
        try {
            return choice.choose(spec.cpus().hwthreads() ? mapping.countingThreads() : mapping, job);
        } catch (LaunchException e) {
            throw e.at("-bind-to");
        }
    }

    private Optional<CpuLayout> choose(Mapping mapping, TaskShape job) {
        if (!request.rankSlots().isEmpty() && !bindTo.equals("none")) {
            return Optional.of(this::fromRankFile);
        }
        boolean silent = bindTo.isEmpty() && mapping.level().isEmpty() && mapping.cpusPerRank() == 0;
        if (bindTo.startsWith("cpu-list") || bindTo.startsWith("cpulist") || (silent && hasOnlyAList())) {
            return Optional.of(fromCpuList());
        }
        if (silent && (request.perRank() == 0 || !(replacing && dialect.isOpenMpi()))) {
            return request.perRank() > 0 ? Optional.of(new EvenShares(request.perRank(), job)) : byDefault(job);
        }
        boolean counted = request.perRank() > 0
                && mapping.cpusPerRank() == 0
                && List.of("", "core", "hwthread").contains(bindTo);
        return asSaid(counted ? mapping.withCpusPerRank(request.perRank()) : mapping);
    }

    private boolean hasOnlyAList() {
        return !request.only().isEmpty() && request.perRank() == 0;
    }

    private Optional<CpuLayout> byDefault(TaskShape job) {
        if (request.hwthreads() || (replacing && dialect.isOpenMpi())) {
            Level level = dialect == Dialect.OPEN_MPI_4 ? openMpi4sObject() : request.cpu();
            return Optional.of((machine, count, ranks) -> ranks.before() + ranks.count()
                            > machine.objects(request.cpu()).size()
                    ? List.of(new BitSet())
                    : machine.objects(level));
        }
        if (!replacing) {
            return Optional.of(new EvenShares(0, job));
        }
        String domain = job.cpusPerTask() > 1 ? Integer.toString(job.cpusPerTask()) : "auto";
        return dialect == Dialect.INTEL ? Optional.of(PinDomains.parse(domain)) : Optional.empty();
    }

    private Optional<CpuLayout> asSaid(Mapping mapping) {
        int colon = bindTo.indexOf(':');
        String argument = bindTo.substring(colon + 1);
        Optional<CpuLayout> ownOrder = switch (bindTo.substring(0, colon < 0 ? bindTo.length() : colon + 1)) {
            case "rr" -> Optional.of((machine, _, _) -> CpuList.singles(machine.cpus()));
            case "user:" -> Optional.of(ListedCpus.setForEachRank(argument));
            case "list:" -> Optional.of(ListedCpus.cpuForEachRank(argument, request.excepted()));
            case "domain:" -> Optional.of(PinDomains.parse(argument));
            default -> Optional.empty();
        };
        boolean unbound = bindTo.equals("none");
        if ((ownOrder.isPresent() && mapping.level().isPresent())
                || ((ownOrder.isPresent() || unbound) && mapping.cpusPerRank() > 0)) {
            throw LaunchException.input(Words.excerpt(bindTo) + " contradicts -map-by; leave one of them out");
        }
        return unbound || ownOrder.isPresent() ? ownOrder : Optional.of(ofObjects(mapping));
    }

    private CpuLayout ofObjects(Mapping mapping) {
        ObjectLayout layout = ObjectLayout.parse(bindTo, mapping);
        layout = dialect == Dialect.OPEN_MPI_4 ? asOpenMpi4(layout) : layout;
        boolean filled = request.rankBy().isEmpty()
                ? dialect == Dialect.OPEN_MPI_5 && replacing
                : request.rankBy().equals("fill");
        Optional<Level> rankBy =
                filled ? Optional.of(Level.CORE) : Level.named(request.rankBy()).filter(level -> level != Level.BOARD);
        return rankBy.isPresent() ? renumbered(layout, rankBy.get()) : layout;
    }

    private Level openMpi4sObject() {
        return few ? request.cpu() : Level.NUMA;
    }

    /** Under its own name, jlaunch takes from Open MPI 4 only that small objects are spread over the NUMA nodes. */
    private ObjectLayout asOpenMpi4(ObjectLayout layout) {
        Mapping mapping = layout.mapping();
        if (replacing && bindTo.isEmpty() && mapping.ranksPerObject() > 0 && mapping.cpusPerRank() == 0) {
            return new ObjectLayout(openMpi4sObject(), 1, mapping);
        }
        boolean counted = mapping.cpusPerRank() > 0;
        if (!request.mapBy().isEmpty() || (layout.count() > 1 && !counted)) {
            return layout;
        }
        if (few && !counted) {
            return replacing && layout.level() != Level.HWTHREAD ? layout.over(Level.CORE) : layout;
        }
        return replacing || layout.level().isWithinNuma() ? layout.over(Level.NUMA) : layout;
    }

    /** The same places, taken by the objects of a level in turn. By cores, they are simply in order. */
    private static CpuLayout renumbered(CpuLayout layout, Level level) {
        return (machine, count, ranks) -> {
            List<BitSet> places = layout.places(machine, count, ranks);
            List<BitSet> taken = new ArrayList<>();
            for (int rank = 0; rank < count; rank++) {
                taken.add(places.get(rank % places.size()));
            }
            taken.sort(machine.treeOrder());
            return level == Level.CORE ? taken : CpuList.inTurn(CpuList.byObject(machine.objects(level), taken));
        };
    }

    private List<BitSet> fromRankFile(Topology machine, int count, LocalRanks ranks) {
        List<BitSet> places = new ArrayList<>();
        for (int rank : ranks.numbers()) {
            String slots =
                    rank < request.rankSlots().size() ? request.rankSlots().get(rank) : "";
            try {
                places.add(CpuList.union(
                        slots.isEmpty() ? List.of() : SlotList.parse(slots).on(machine, request.cpu())));
            } catch (LaunchException e) {
                throw e.at("rank " + rank);
            }
        }
        return places;
    }

    /** The machine has been cut down to the list. Open MPI 4 deals an ordered one out by threads. */
    private CpuLayout fromCpuList() {
        if (request.only().isEmpty()) {
            throw LaunchException.input(Words.excerpt(bindTo) + " needs --cpu-list");
        }
        Level level = !bindTo.endsWith(":ordered")
                ? Level.BOARD
                : dialect == Dialect.OPEN_MPI_4 ? Level.HWTHREAD : request.cpu();
        return (machine, _, _) -> machine.objects(level);
    }
}
