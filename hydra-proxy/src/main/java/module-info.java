import org.jspecify.annotations.NullMarked;

/** The per-node program, and the parts of it that the launcher shares. */
@NullMarked
module jlaunch.proxy {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.api;

    exports jlaunch.proxy;
    exports jlaunch.proxy.binding;
    exports jlaunch.proxy.fabric;
    exports jlaunch.proxy.fleet;
    exports jlaunch.proxy.io;
    exports jlaunch.proxy.linux;
    exports jlaunch.proxy.node;
    exports jlaunch.proxy.protocol;
    exports jlaunch.proxy.rank;
    exports jlaunch.proxy.wire;

    uses jlaunch.api.ProxyLauncher;
    uses jlaunch.api.ResourceManager;
}
