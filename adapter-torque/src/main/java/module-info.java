import org.jspecify.annotations.NullMarked;

/** Torque, OpenPBS and PBS Pro: the allocation from the node file, proxies through the node's MOM. */
@NullMarked
module jlaunch.torque {
    requires static org.jspecify;
    requires jdk.net;
    requires jlaunch.api;

    provides jlaunch.api.ResourceManager with
            jlaunch.torque.PbsManager;
    provides jlaunch.api.ProxyLauncher with
            jlaunch.torque.PbsLauncher;
}
