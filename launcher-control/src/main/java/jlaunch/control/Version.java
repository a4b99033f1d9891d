package jlaunch.control;

/** The version of jlaunch. A launcher and its proxies must have the same one. */
public final class Version {
    /** The build stamps it on the module, and on the jar for a class path. */
    public static final String NUMBER = Version.class.getModule().isNamed()
            ? Version.class.getModule().getDescriptor().rawVersion().orElse("unknown")
            : String.valueOf(Version.class.getPackage().getImplementationVersion());

    private Version() {}
}
