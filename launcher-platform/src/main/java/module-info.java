import org.jspecify.annotations.NullMarked;

/** Linux calls and the event loop, for jlaunch's own modules alone. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module jlaunch.platform {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.api;

    exports jlaunch.platform.io to
            jlaunch.control,
            jlaunch.proxy,
            jlaunch.core;
    exports jlaunch.platform.linux to
            jlaunch.control,
            jlaunch.proxy,
            jlaunch.core;
}
