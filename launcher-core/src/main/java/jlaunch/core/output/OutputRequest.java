package jlaunch.core.output;

import java.util.Optional;

/**
 * What is to become of the ranks' output.
 *
 * @param label starts every line
 * @param outFiles names the files for stdout; likewise {@code errFiles}
 * @param merge whether stderr goes where stdout does
 * @param makesFolders whether the files' directories are made if they are missing
 * @param copies whether what goes to a file is also shown
 */
public record OutputRequest(
        Optional<RankPattern> label,
        Optional<RankPattern> outFiles,
        Optional<RankPattern> errFiles,
        boolean merge,
        Existing existing,
        boolean makesFolders,
        boolean copies) {

    /** What becomes of a file that is there already. */
    public enum Existing {
        REPLACE,
        APPEND,
        /** It is kept under another name. */
        SET_ASIDE
    }
}
