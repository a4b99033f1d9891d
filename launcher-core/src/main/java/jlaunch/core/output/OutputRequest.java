package jlaunch.core.output;

import java.util.Optional;

/**
 * What is to become of the ranks' output.
 *
 * @param label starts every line
 * @param outFiles names the files for stdout; likewise {@code errFiles}
 * @param merge whether stderr goes where stdout does
 */
public record OutputRequest(
        Optional<RankPattern> label,
        Optional<RankPattern> outFiles,
        Optional<RankPattern> errFiles,
        boolean merge,
        Existing existing) {

    /** What becomes of a file that is there already. */
    public enum Existing {
        REPLACE,
        APPEND,
        /** It is kept under another name. */
        SET_ASIDE
    }
}
