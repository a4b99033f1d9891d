package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.Words;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.CpuRequest;
import jlaunch.core.map.Needs;
import jlaunch.core.map.RankFile;

/** Reads the options that say which CPUs, memory and GPUs of its node a rank gets. */
record Pinning(BindingSpec spec, Needs needs) {
    private static final int MAX_GPUS = 1024;
    private static final String PE_LIST = "pe-list=";
    private static final String RANK_LIST = "list:";

    static Pinning read(Options options, List<CommandLine.Segment> segments, HostOptions hosts) {
        Environment variables = segments.isEmpty()
                ? options.environment()
                : Apps.seeingOwnVariables(segments.getFirst().options(), options.environment())
                        .environment();
        String bindTo =
                plain(options.value(Option.CPU_BIND, Pinning::intelsCpus).or(() -> options.value(Option.BIND_TO)));
        String only = plain(options.value(Option.CPU_LIST));
        String except = "";
        List<String> mapping = new ArrayList<>(Splitter.on(':')
                .omitEmptyStrings()
                .splitToList(hosts.mapBy.inNode().orElse("")));
        boolean hwthreads = mapping.remove("hwtcpus") || options.isOn(Option.HWTHREADS);
        Optional<String> list =
                mapping.stream().filter(word -> word.startsWith(PE_LIST)).findFirst();
        if (list.isPresent()) {
            only = list.get().substring(PE_LIST.length());
            bindTo = mapping.remove("ordered") ? "cpu-list:ordered" : bindTo;
            mapping.removeAll(List.of(list.get(), "core"));
        }
        List<String> slots = hosts.rankFile.map(RankFile::cpus).orElse(List.of());
        if (bindTo.contains("=") && !bindTo.startsWith("domain:")) {
            variables = IntelPinning.withOption(variables, bindTo);
            bindTo = "";
        }
        int cpus = options.number(Option.CPUS_PER_RANK, 1, BindingSpec.MAX_CPUS).orElse(0);
        if (bindTo.isEmpty() && mapping.isEmpty() && only.isEmpty() && cpus == 0) {
            bindTo = IntelPinning.bindTo(variables);
            except = bindTo.equals("none") ? "" : plain(variables.get(IntelPinning.EXCLUDED));
        }
        boolean torch = options.isOn(Option.TORCH_ENV);
        // A script that chooses its GPU by LOCAL_RANK must see them all.
        int gpus = options.number(Option.GPUS, 0, MAX_GPUS).orElse(torch ? 0 : BindingSpec.JOBS_GPUS);
        String membind = plain(options.value(Option.MEMBIND));
        BindingSpec spec = BindingSpec.parse(
                        new CpuRequest(
                                bindTo,
                                mapText(options, hosts.mapBy, mapping),
                                plain(options.value(Option.RANK_BY)),
                                only,
                                except,
                                cpus,
                                hwthreads,
                                slots.stream().allMatch(String::isEmpty) ? List.of() : slots),
                        membind.equals("none") ? "" : membind,
                        gpus,
                        options.isOn(Option.REPORT_BINDINGS))
                .replacing(options.conventions().dialect());
        return new Pinning(
                spec,
                new Needs(
                        cpus,
                        Math.max(0, gpus),
                        spec.perObject(),
                        torch,
                        options.conventions().replaced().isEmpty()));
    }

    /** An order of hosts alone still tells Open MPI 4 not to deal ranks over the sockets. */
    private static String mapText(Options options, MapBy mapBy, List<String> mapping) {
        if (mapping.isEmpty()) {
            boolean ordered = !mapBy.policy().isEmpty()
                    || mapBy.perNode() > 0
                    || options.find(Option.PER_NODE).isPresent()
                    || options.isOn(Option.ROUND_ROBIN);
            return ordered ? "slot" : "";
        }
        boolean noObject =
                mapping.getFirst().contains("=") || mapping.getFirst().equals("corecpus");
        return (noObject ? "slot:" : "") + String.join(":", mapping);
    }

    /** The value of {@code -cpu-bind} as one of {@code -bind-to}. */
    private static String intelsCpus(String value) {
        return value.startsWith(RANK_LIST)
                ? "user:"
                        + value.substring(RANK_LIST.length()).replace(',', '+').replace(':', ',')
                : "domain:" + Words.number("unless it is a list:, the value", value, 1, BindingSpec.MAX_CPUS);
    }

    private static String plain(Optional<String> value) {
        return value.orElse("").strip().toLowerCase(Locale.ROOT);
    }
}
