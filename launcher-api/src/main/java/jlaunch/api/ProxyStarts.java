package jlaunch.api;

/** What jlaunch offers a {@link ProxyLauncher} while it starts proxies. */
public interface ProxyStarts {
    /** Runs and watches a command. Call it from within {@link ProxyLauncher#start}. */
    void run(StartCommand command);

    /** The line that a proxy expects on stdin, without its line break. Never put it on a command line. */
    String secret();

    /**
     * Reports, from any thread, that a host's proxy could not be started or has ended. Before that host has called back
     * this fails the launch; later the words only go into the message if the host is lost.
     */
    void ended(String host, String words);

    /** Registers, from any thread, a quick action to run once the proxies are gone or have been given up on. */
    void onClose(Runnable action);
}
