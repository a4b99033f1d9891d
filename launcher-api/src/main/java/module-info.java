import org.jspecify.annotations.NullMarked;

/** The plug-in contract: a {@code ResourceManager} reads an allocation, a {@code ProxyLauncher} starts proxies. */
@NullMarked
module jlaunch.api {
    requires static org.jspecify;
    requires transitive com.google.common;

    exports jlaunch.api;
}
