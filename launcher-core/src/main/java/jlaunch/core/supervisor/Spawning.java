package jlaunch.core.supervisor;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Call;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.platform.linux.ProgramSearch;

/** Turns {@code MPI_Comm_spawn} into a launch like any other. Children start with their parent's variables and directory. */
final class Spawning {
    private Spawning() {}

    /** {@code ranksSoFar} is the job's size; children that name no host take the slots after those. */
    static LaunchRequest request(LaunchRequest job, App parent, Call.Spawn spawn, int ranksSoFar) {
        List<App> apps = new ArrayList<>();
        List<MapRequest.Program> programs = new ArrayList<>();
        for (Call.Program program : spawn.programs()) {
            if (program.ranks() < 1
                    || program.ranks() > HostSlots.MAX_RANKS
                    || program.arguments().isEmpty()) {
                throw LaunchException.input("it asks for " + program.ranks() + " processes");
            }
            apps.add(app(parent, program));
            programs.add(new MapRequest.Program(program.ranks(), hosts(parent, program.info())));
        }
        if (apps.isEmpty()) {
            throw LaunchException.input("it names no program");
        }
        return job.withApps(apps, job.map().withPrograms(programs, ranksSoFar));
    }

    private static App app(App parent, Call.Program program) {
        Map<String, String> info = program.info();
        List<String> searchPath = new ArrayList<>();
        for (String directory : Splitter.on(':').omitEmptyStrings().split(info.getOrDefault("path", ""))) {
            searchPath.add(ProgramSearch.resolve(parent.directory(), directory));
        }
        searchPath.addAll(parent.searchPath());
        Map<String, String> variables = new LinkedHashMap<>(parent.variables());
        variables.putAll(program.variables());
        String directory = info.get("wdir");
        return new App(
                program.ranks(),
                program.arguments(),
                directory == null ? parent.directory() : ProgramSearch.resolve(parent.directory(), directory),
                searchPath,
                variables,
                parent.inheritOnly());
    }

    private static List<HostEntry> hosts(App parent, Map<String, String> info) {
        String list = info.getOrDefault("host", info.get("hosts"));
        String file = info.get("hostfile");
        if (list != null) {
            return HostEntry.parseList(list);
        }
        return file == null
                ? List.of()
                : HostEntry.parseFile(TextFile.read("host file", ProgramSearch.resolve(parent.directory(), file)));
    }
}
