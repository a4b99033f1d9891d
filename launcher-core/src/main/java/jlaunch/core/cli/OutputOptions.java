package jlaunch.core.cli;

import com.google.common.base.Ascii;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.core.output.OutputRequest;
import jlaunch.core.output.RankPattern;

/** Reads the options that label the ranks' output and send it to files. */
final class OutputOptions {
    /** The value of {@code --output-directory}: {@code DIR[:nocopy][,nojobid]}. */
    private record Folder(String path, boolean copy, boolean jobNumber) {
        static Folder parse(String value) {
            Folder folder = new Folder(value, true, true);
            while (true) {
                int cut = Math.max(folder.path.lastIndexOf(':'), folder.path.lastIndexOf(','));
                String word = cut < 0 ? "" : Ascii.toLowerCase(folder.path.substring(cut + 1));
                if (!word.equals("nocopy") && !word.equals("nojobid")) {
                    break;
                }
                folder = new Folder(
                        folder.path.substring(0, cut),
                        folder.copy && !word.equals("nocopy"),
                        folder.jobNumber && !word.equals("nojobid"));
            }
            if (folder.path.isEmpty()) {
                throw LaunchException.input("the directory has no name");
            }
            return folder;
        }

        RankPattern files() {
            return new RankPattern(RankPattern.escape(path) + (jobNumber ? "/%n" : "") + "/rank.%R/%s");
        }
    }

    private OutputOptions() {}

    static OutputRequest read(Options options) {
        String label = options.value(Option.PREPEND, RankPattern::new)
                .map(RankPattern::text)
                .orElse(
                        options.isOn(Option.TAG_OUTPUT)
                                ? "[1,%r]<%s>:"
                                : options.isOn(Option.LABEL) ? RankPattern.LABEL : "");
        label = options.isOn(Option.TIMESTAMP) ? "%t " + label : label;
        Optional<Folder> folder = options.value(Option.OUT_FOLDER, Folder::parse);
        return new OutputRequest(
                label.isEmpty() ? Optional.empty() : Optional.of(new RankPattern(label)),
                options.value(Option.OUT_FILE, RankPattern::new).or(() -> folder.map(Folder::files)),
                options.value(Option.ERR_FILE, RankPattern::new).or(() -> folder.map(Folder::files)),
                options.isOn(Option.MERGE),
                OutputRequest.Existing.REPLACE,
                folder.isPresent(),
                folder.filter(Folder::copy).isPresent());
    }
}
