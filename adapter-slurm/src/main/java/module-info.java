import org.jspecify.annotations.NullMarked;

@NullMarked
module jlaunch.slurm {
    requires static org.jspecify;
    requires jlaunch.api;
}
