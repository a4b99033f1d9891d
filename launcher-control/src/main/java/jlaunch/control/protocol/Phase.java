package jlaunch.control.protocol;

/** Where a rank stands, as far as its proxy can tell. */
public enum Phase {
    STARTED("not yet initialised"),
    IN_BARRIER("in a barrier"),
    RUNNING("running"),
    FINALIZED("finalised"),
    ENDED("ended");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
