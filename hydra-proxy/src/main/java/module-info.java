import org.jspecify.annotations.NullMarked;

/** What runs on a node. */
@NullMarked
module jlaunch.proxy {
    requires static org.jspecify;
    requires static com.google.errorprone.annotations;
    requires transitive jlaunch.control;

    exports jlaunch.proxy;
}
