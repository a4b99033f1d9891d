import org.jspecify.annotations.NullMarked;

/** Reads a Slurm job from its variables, and starts proxies with srun. */
@NullMarked
module jlaunch.slurm {
    requires static org.jspecify;
    requires jlaunch.api;

    provides jlaunch.api.ResourceManager with
            jlaunch.slurm.SlurmManager;
    provides jlaunch.api.ProxyLauncher with
            jlaunch.slurm.SrunLauncher;
}
