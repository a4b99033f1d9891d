package jlaunch.control.protocol;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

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

    /** The fabric with this key or a common other name, in any letter case. */
    public static Fabric named(String name) {
        String lower = Ascii.toLowerCase(name);
        String key = switch (lower) {
            case "ib" -> INFINIBAND.key;
            case "opa", "omnipath", "omni-path" -> PSM2.key;
            case "truescale" -> PSM.key;
            case "cxi" -> SLINGSHOT.key;
            default -> lower;
        };
        List<String> keys = new ArrayList<>();
        for (Fabric fabric : values()) {
            if (fabric.key.equals(key)) {
                return fabric;
            }
            keys.add(fabric.key);
        }
        throw LaunchException.input(
                Words.excerpt(name) + " is not a fabric; the fabrics are " + String.join(", ", keys));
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
