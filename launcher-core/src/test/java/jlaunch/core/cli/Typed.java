package jlaunch.core.cli;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Caller;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.platform.linux.Limit;

/** Command lines as a user on the machine "head", in /work, would type them. */
public final class Typed {
    private Typed() {}

    public static LaunchRequest request(String line) {
        return request(line, Map.of());
    }

    public static LaunchRequest request(String line, Map<String, String> variables) {
        return request(line, variables, Site.NONE);
    }

    public static LaunchRequest request(String line, Map<String, String> variables, Site site) {
        Environment environment = Environment.of(variables);
        Caller caller = new Caller(environment, "head", "/work", 0, Collections.nCopies(Limit.values().length, 0L));
        return Requests.launch(CommandLine.parse(ShellWords.split(line), environment), caller, site);
    }

    /** The host of each rank, with blanks between. */
    public static String hostsOf(String line, Optional<Allocation> allocation) {
        LaunchRequest request = request(line);
        return hostsOf(new Pool(allocation, request.map().hosts(), true, "head", 4).map(request.map()));
    }

    public static String hostsOf(ProcessMap map) {
        return String.join(
                " ",
                IntStream.range(0, map.ranks().size())
                        .mapToObj(rank -> map.hosts().get(map.ranks().nodeOf(rank)))
                        .toList());
    }
}
