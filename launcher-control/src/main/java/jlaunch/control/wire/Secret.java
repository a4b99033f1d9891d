package jlaunch.control.wire;

import java.util.HexFormat;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Self;

/** What the processes of one launch know and strangers do not. It proves who is who; no key follows from it alone. */
public final class Secret {
    private static final int BYTES = 16;

    private final byte[] bytes;
    private final String line;

    private Secret(byte[] bytes, String line) {
        this.bytes = bytes;
        this.line = line;
    }

    public static Secret random() {
        return parse(HexFormat.of().formatHex(Self.randomBytes(BYTES)));
    }

    /** From a secret that the scheduler gives to every node. */
    public static Secret fromCookie(String variable, Environment environment) {
        String cookie = environment.get(variable).orElseThrow(() -> LaunchException.input(variable + " is not set"));
        return new Secret(ByteText.encode(cookie), "");
    }

    public static Secret parse(String line) {
        if (line.length() != 2 * BYTES || !line.chars().allMatch(HexFormat::isHexDigit)) {
            throw LaunchException.system("the launch's secret did not arrive on stdin");
        }
        return new Secret(HexFormat.of().parseHex(line), line);
    }

    /** For a proxy's stdin; empty if the proxy has the cookie. */
    public String line() {
        return line;
    }

    byte[] bytes() {
        return bytes;
    }
}
