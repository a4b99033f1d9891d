import org.jspecify.annotations.NullMarked;

/** The per-node program, and the parts of it that the launcher shares. */
@NullMarked
module jlaunch.proxy {
    requires static org.jspecify;
    requires transitive jlaunch.api;
}
