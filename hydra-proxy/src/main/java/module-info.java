import org.jspecify.annotations.NullMarked;

/** The per-node program, and the parts of it that the launcher shares. */
@NullMarked
module jlaunch.proxy {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.api;
    requires jdk.unsupported;

    exports jlaunch.proxy.binding;
    exports jlaunch.proxy.fabric;
    exports jlaunch.proxy.io;
    exports jlaunch.proxy.linux;
    exports jlaunch.proxy.wire;
}
