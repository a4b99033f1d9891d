import org.jspecify.annotations.NullMarked;

/** Reads a Grid Engine job from its variables and host file, and starts proxies with qrsh. */
@NullMarked
module jlaunch.sge {
    requires static org.jspecify;
    requires jlaunch.api;

    provides jlaunch.api.ResourceManager with
            jlaunch.sge.SgeManager;
    provides jlaunch.api.ProxyLauncher with
            jlaunch.sge.QrshLauncher;
}
