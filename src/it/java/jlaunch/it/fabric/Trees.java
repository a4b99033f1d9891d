package jlaunch.it.fabric;

import jlaunch.it.LocalShell;
import jlaunch.it.Shell;
import jlaunch.it.Stage;

/** Shells whose scripts can describe nodes' fabric devices with the functions of resources/fabric/trees. */
final class Trees {
    /** Any host name is a pretend host on this machine. */
    static final Shell PRETEND = in(new LocalShell()).after("export HYDRA_LAUNCHER=fork");

    /** The shipped site files, as a script names them. */
    static final String EXAMPLES = Stage.DISTRIBUTION + "/share/jlaunch/examples/site";

    private Trees() {}

    static Shell in(Shell shell) {
        return shell.after("source \"$RESOURCES/fabric/trees\"");
    }
}
