import org.jspecify.annotations.NullMarked;

@NullMarked
module jlaunch.ssh {
    requires static org.jspecify;
    requires jlaunch.api;
}
