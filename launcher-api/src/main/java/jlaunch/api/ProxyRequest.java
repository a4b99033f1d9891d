package jlaunch.api;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@link ProxyLauncher} is asked to start.
 *
 * @param hosts distinct hosts, spelled as in the allocation if there is one
 * @param users by host, the login name, where a host file gave one
 * @param proxy the proxy's command line, short of the host's name; the program is an absolute path
 * @param environment the caller's
 * @param executable the program given with {@code -launcher-exec}, to run in place of the launcher's usual one
 * @param extraArguments the user's own arguments for that program
 * @param ports by host, the port to log in at, where a host file gave one
 */
public record ProxyRequest(
        List<String> hosts,
        Map<String, String> users,
        List<String> proxy,
        Environment environment,
        Optional<String> executable,
        List<String> extraArguments,
        Map<String, Integer> ports) {

    /**
     * Set this variable for a proxy whose scheduler may SIGKILL it together with all of its descendants. The proxy then
     * starts one clean-up process that is none of them.
     */
    public static final String KILLED_AS_A_TREE = "JLAUNCH_KILLED_AS_A_TREE";

    /** A request that gives no host a port. */
    public ProxyRequest(
            List<String> hosts,
            Map<String, String> users,
            List<String> proxy,
            Environment environment,
            Optional<String> executable,
            List<String> extraArguments) {
        this(hosts, users, proxy, environment, executable, extraArguments, Map.of());
    }

    /** The proxy's command line for one host. */
    public List<String> proxyFor(String host) {
        return ImmutableList.<String>builder().addAll(proxy).add("--node", host).build();
    }

    /** One command line for all hosts: each proxy finds its host's name in this variable. */
    public List<String> proxyNamedBy(String variable) {
        return ImmutableList.<String>builder()
                .addAll(proxy)
                .add("--node-from", variable)
                .build();
    }
}
