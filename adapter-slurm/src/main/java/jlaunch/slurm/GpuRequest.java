package jlaunch.slurm;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskGpus;
import jlaunch.api.Words;

/** Reads what a job says of its tasks' GPUs, in the spellings of all releases since 22.05. */
final class GpuRequest {
    /** More GPUs or tasks than a node has. */
    private static final int MOST = 4096;

    private GpuRequest() {}

    /** {@code --gpus-per-task}: {@code 2}, or {@code a100:1,v100:1}. */
    static int perTask(String text) {
        int sum = 0;
        for (String part : Splitter.on(',').trimResults().split(text)) {
            String last = part.substring(CharMatcher.anyOf(":=").lastIndexIn(part) + 1);
            boolean onlyAType = !last.isEmpty() && Character.isLetter(last.charAt(0));
            sum += onlyAType ? 1 : Words.number("a count", last, 0, MOST);
        }
        return sum;
    }

    /** {@code --tres-per-task}: {@code cpu=2,gres/gpu:a100=1}. */
    static int amongResources(String text) {
        int sum = 0;
        for (String part : Splitter.on(',').trimResults().split(text)) {
            sum += aboutGpus(part)
                    .map(rest -> rest.isEmpty() ? 1 : perTask(rest))
                    .orElse(0);
        }
        return sum;
    }

    /** {@code --tres-bind}: {@code gres/gpu:single:2+gres/nic:closest}. */
    static Optional<TaskGpus> amongBindings(String text) {
        return Splitter.on('+')
                .splitToStream(text)
                .flatMap(part -> aboutGpus(part).stream())
                .findFirst()
                .flatMap(GpuRequest::binding);
    }

    /** What follows the resource's name, if that is the GPUs'. */
    private static Optional<String> aboutGpus(String part) {
        String name = part.startsWith("gres/") || part.startsWith("gres:") ? part.substring("gres/".length()) : part;
        if (name.equals("gpu")) {
            return Optional.of("");
        }
        return name.startsWith("gpu:") || name.startsWith("gpu=")
                ? Optional.of(name.substring("gpu:".length()))
                : Optional.empty();
    }

    /** {@code --gpu-bind}. Nothing if it only asks for a report. */
    static Optional<TaskGpus> binding(String given) {
        String text = given.toLowerCase(Locale.ROOT);
        text = text.startsWith("verbose")
                ? CharMatcher.is(',').trimLeadingFrom(text.substring("verbose".length()))
                : text;
        int colon = text.indexOf(':');
        String value = text.substring(colon + 1);
        return Optional.ofNullable(
                switch (colon < 0 ? text : text.substring(0, colon)) {
                    case "" -> null;
                    case "none" -> TaskGpus.ALL;
                    case "closest" -> TaskGpus.NEAREST;
                    case "per_task" -> TaskGpus.each(Words.number("the count", value, 1, MOST));
                    case "single" -> TaskGpus.sharedBy(Words.number("the count", value, 1, MOST));
                    case "map_gpu", "map" -> listed(value, false);
                    case "mask_gpu", "mask" -> listed(value, true);
                    default ->
                        throw LaunchException.input(Words.excerpt(given)
                                + " is not one of none, closest, per_task:N, single:N, map_gpu:LIST, mask_gpu:LIST");
                });
    }

    /** {@code 0*2,3}: an entry for each task, which {@code *} repeats. */
    private static TaskGpus listed(String list, boolean masks) {
        List<List<Integer>> tasks = new ArrayList<>();
        for (String entry : Splitter.on(',').trimResults().split(list)) {
            List<String> parts = Splitter.on('*').limit(2).splitToList(entry);
            int times = parts.size() == 2 ? Words.number("a repeat", parts.getLast(), 1, MOST) : 1;
            BigInteger number = number(parts.getFirst());
            List<Integer> devices = masks
                    ? IntStream.range(0, number.bitLength())
                            .filter(number::testBit)
                            .boxed()
                            .toList()
                    : List.of(number.min(BigInteger.valueOf(MOST)).intValue());
            tasks.addAll(Collections.nCopies(Math.min(times, MOST - tasks.size()), devices));
        }
        return TaskGpus.listed(tasks);
    }

    private static BigInteger number(String text) {
        try {
            return (text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text)).abs();
        } catch (NumberFormatException e) {
            throw LaunchException.input(
                    Words.excerpt(text) + " is not a decimal number, or a hexadecimal one after 0x");
        }
    }
}
