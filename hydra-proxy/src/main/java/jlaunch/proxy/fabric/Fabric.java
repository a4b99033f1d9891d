package jlaunch.proxy.fabric;

/** The networks that MPI can run on, in the order in which jlaunch prefers them. */
public enum Fabric {
    SLINGSHOT("slingshot", "Slingshot"),
    PSM2("psm2", "Omni-Path (PSM2)"),
    PSM("psm", "TrueScale (PSM)"),
    INFINIBAND("infiniband", "InfiniBand"),
    EFA("efa", "EFA"),
    ROCE("roce", "RoCE"),
    IWARP("iwarp", "iWARP"),
    TCP("tcp", "TCP");

    private final String key;
    private final String label;

    Fabric(String key, String label) {
        this.key = key;
        this.label = label;
    }

    /** The name in options, site files and JSON. */
    public String key() {
        return key;
    }

    /** The name in sentences. */
    public String label() {
        return label;
    }

    public boolean isPsm() {
        return this == PSM || this == PSM2;
    }

    /** Whether libraries drive it through the verbs interface, and can be told an adapter and a port. */
    public boolean isVerbs() {
        return this == INFINIBAND || this == ROCE || this == IWARP;
    }
}
