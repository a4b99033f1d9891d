import org.jspecify.annotations.NullMarked;

@NullMarked
module jlaunch.sge {
    requires static org.jspecify;
    requires jlaunch.api;
}
