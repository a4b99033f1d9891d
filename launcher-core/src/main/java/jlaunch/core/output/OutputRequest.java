package jlaunch.core.output;

import java.util.Optional;

/**
 * What is to become of the ranks' output.
 *
 * @param label starts every line
 * @param outFiles names the files for stdout; likewise {@code errFiles}
 * @param merge whether stderr goes where stdout does
 * @param append whether files keep what they have
 */
public record OutputRequest(
        Optional<RankPattern> label,
        Optional<RankPattern> outFiles,
        Optional<RankPattern> errFiles,
        boolean merge,
        boolean append) {}
