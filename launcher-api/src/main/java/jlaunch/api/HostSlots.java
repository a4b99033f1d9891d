package jlaunch.api;

/**
 * A host and how many ranks it takes before the next host gets a turn.
 *
 * <p>A host is a name or an address: letters, digits and {@code . _ - : %}, not starting with {@code -}. It is
 * therefore never an option and means nothing to a shell.
 */
public record HostSlots(String host, int slots) {
    /** The most entries that a host list may have. */
    public static final int MAX_HOSTS = 1 << 20;

    /** The most ranks in a job, and so the most slots in one entry. */
    public static final int MAX_RANKS = 1 << 24;

    private static final int MAX_NAME = 255;

    public HostSlots {
        checkName("host", host);
        if (slots < 1 || slots > MAX_RANKS) {
            throw LaunchException.input(host + " has " + slots + " slots; a host takes 1 to " + MAX_RANKS);
        }
    }

    /** Returns a host or user name that is safe to hand to a remote-start command, or refuses it. */
    public static String checkName(String kind, String name) {
        boolean valid = !name.isEmpty() && name.length() <= MAX_NAME && name.charAt(0) != '-';
        for (int i = 0; valid && i < name.length(); i++) {
            char c = name.charAt(i);
            valid = (c < 128 && Character.isLetterOrDigit(c)) || "._-:%".indexOf(c) >= 0;
        }
        if (!valid) {
            throw LaunchException.input(Words.excerpt(name) + " is not a " + kind + " name");
        }
        return name;
    }
}
