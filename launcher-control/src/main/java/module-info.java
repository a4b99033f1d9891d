import org.jspecify.annotations.NullMarked;

/** The messages and their values, the secured channel, and the tree of proxies. */
@NullMarked
module jlaunch.control {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.platform;

    exports jlaunch.control;
    exports jlaunch.control.binding;
    exports jlaunch.control.fleet;
    exports jlaunch.control.protocol;
    exports jlaunch.control.wire;

    uses jlaunch.api.ProxyLauncher;
    uses jlaunch.api.ResourceManager;
}
