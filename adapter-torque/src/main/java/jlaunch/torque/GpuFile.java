package jlaunch.torque;

import com.google.common.collect.ImmutableSetMultimap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/** Torque's {@code PBS_GPUFILE}: one line a granted GPU, such as {@code node7-gpu1}. A shared GPU may come twice. */
final class GpuFile {
    private static final String MARK = "-gpu";

    private GpuFile() {}

    /** The GPU numbers of each host of the node file that has any. */
    static Map<String, List<String>> read(String path, NodeFile nodes) {
        ImmutableSetMultimap.Builder<String, String> granted = ImmutableSetMultimap.builder();
        TextFile.read("GPU file", path).forEachLine(line -> {
            int mark = line.lastIndexOf(MARK);
            if (mark < 1) {
                throw LaunchException.input(Words.excerpt(line) + " is not of the form HOST-gpuNUMBER");
            }
            int gpu = Words.number("a GPU's number", line.substring(mark + MARK.length()), 0, Short.MAX_VALUE);
            nodes.find(line.substring(0, mark)).ifPresent(host -> granted.put(host, Integer.toString(gpu)));
        });
        Map<String, List<String>> byHost = new LinkedHashMap<>();
        granted.build().asMap().forEach((host, gpus) -> byHost.put(host, List.copyOf(gpus)));
        return byHost;
    }
}
