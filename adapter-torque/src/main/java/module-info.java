import org.jspecify.annotations.NullMarked;

@NullMarked
module jlaunch.torque {
    requires static org.jspecify;
    requires jlaunch.api;
}
