package jlaunch.core.mpi;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;

/**
 * The adapters or ports that a given variable names.
 *
 * @param byPrefix whether a name also stands for those that begin with it
 */
public record NamedDevices(String variable, List<String> names, boolean byPrefix) {
    static NamedDevices of(String variable, String separators, Variables variables) {
        Splitter splitter =
                Splitter.on(CharMatcher.anyOf(separators)).trimResults().omitEmptyStrings();
        return new NamedDevices(variable, splitter.splitToList(variables.given(variable)), false);
    }
}
