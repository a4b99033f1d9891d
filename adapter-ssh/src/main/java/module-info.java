import org.jspecify.annotations.NullMarked;

/** Starts proxies with no scheduler: through the system's ssh, through a built-in client, or on pretend hosts. */
@NullMarked
module jlaunch.ssh {
    requires static org.jspecify;
    requires com.jcraft.jsch;
    requires jlaunch.api;

    provides jlaunch.api.ProxyLauncher with
            jlaunch.ssh.SshLauncher,
            jlaunch.ssh.RshLauncher,
            jlaunch.ssh.JschLauncher,
            jlaunch.ssh.ForkLauncher;
}
