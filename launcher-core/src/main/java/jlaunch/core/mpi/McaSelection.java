package jlaunch.core.mpi;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/**
 * Which components of one of Open MPI's frameworks may be used: all, those of a list, or after {@code ^} all but those.
 * Listing a component that the build lacks is fatal; excluding one is not.
 */
final class McaSelection {
    private static final Splitter NAMES = Splitter.on(',').trimResults().omitEmptyStrings();

    private final String variable;
    private final Variables variables;
    private final boolean isList;
    private final List<String> names;

    McaSelection(String framework, Variables variables) {
        this.variables = variables;
        variable = "OMPI_MCA_" + framework;
        String value = variables.given(variable).strip();
        names = NAMES.splitToList(value.startsWith("^") ? value.substring(1) : value);
        isList = !value.startsWith("^") && !names.isEmpty();
    }

    boolean isList() {
        return isList;
    }

    boolean lists(String component) {
        return isList && names.contains(component);
    }

    boolean admits(String component) {
        return isList == names.contains(component);
    }

    /** Whether it is only the installation's exclusion, as a distribution's package has, which yields to a demand. */
    boolean isDefault() {
        return !isList
                && variables.fromFile(variable).filter(line -> !line.personal()).isPresent();
    }

    String quote() {
        return variables.quote(variable);
    }

    /** Leaves only this component, which the build must have, unless somebody has decided otherwise. */
    void choose(String component, String reason) {
        if (!isList && (admits(component) || isDefault())) {
            variables.amend(variable, component, reason);
        }
    }

    /** Adds to what a parameter file excludes. */
    void exclude(List<String> components, String reason) {
        if (!isList && !names.containsAll(components)) {
            List<String> all = new ArrayList<>(components);
            all.removeAll(names);
            all.addAll(names);
            variables.amend(variable, "^" + String.join(",", all), reason);
        }
    }

    /** Takes a component off the installation's exclusions. */
    void admit(String component, String reason) {
        if (isDefault() && !admits(component)) {
            List<String> rest = new ArrayList<>(names);
            rest.remove(component);
            variables.amend(variable, rest.isEmpty() ? "" : "^" + String.join(",", rest), reason);
        }
    }
}
