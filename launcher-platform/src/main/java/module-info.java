import org.jspecify.annotations.NullMarked;

/** Linux calls and the event loop. */
@NullMarked
module jlaunch.platform {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.api;

    exports jlaunch.platform.io;
    exports jlaunch.platform.linux;
}
