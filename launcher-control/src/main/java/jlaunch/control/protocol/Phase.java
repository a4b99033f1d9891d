package jlaunch.control.protocol;

import com.google.common.base.Ascii;

/** Where a rank stands, as far as its proxy can tell. */
public enum Phase {
    STARTED("not yet initialised"),
    IN_BARRIER("waiting for the others to start or finish MPI"),
    RUNNING("running"),
    FINALIZED("finalised"),
    ENDED("ended");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    /** The name in JSON. */
    public String key() {
        return this == IN_BARRIER ? "waiting" : Ascii.toLowerCase(name());
    }

    public String label() {
        return label;
    }
}
