import org.jspecify.annotations.NullMarked;

/** The launcher. It names no scheduler: adapters are found at run time. */
@NullMarked
module jlaunch.core {
    requires static org.jspecify;
    requires transitive jlaunch.api;
    requires jlaunch.control;
    requires jlaunch.proxy;
    requires org.yaml.snakeyaml;

    exports jlaunch.core.api;
    exports jlaunch.core.job;
}
