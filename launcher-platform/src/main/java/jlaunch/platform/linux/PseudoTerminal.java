package jlaunch.platform.linux;

import java.util.Optional;

/** A terminal for a child's output, which makes the child's run-time library write each line at once. */
public final class PseudoTerminal {
    private static final int TCGETS = 0x5401;
    private static final int TCSETS = 0x5402;
    private static final long TIOCGPTN = 0x80045430L;
    private static final int TIOCSPTLCK = 0x40045431;
    private static final int TERMIOS_SIZE = 64;
    private static final int OUTPUT_FLAGS = 4;

    private PseudoTerminal() {}

    /**
     * One that passes bytes on unchanged, and from which the child cannot read. Our end does not block, and gives EIO
     * where a pipe would give end of file. Empty if the machine has none to spare.
     */
    public static Optional<Fd.Pair> fromChild() {
        int ours = Fd.open("/dev/ptmx", Fd.O_RDWR | Fd.O_NONBLOCK);
        if (ours < 0) {
            return Optional.empty();
        }
        int theirs = otherEnd(ours);
        if (theirs >= 0 && stopTranslating(theirs)) {
            return Optional.of(new Fd.Pair(ours, theirs));
        }
        Fd.close(theirs);
        Fd.close(ours);
        return Optional.empty();
    }

    private static int otherEnd(int ours) {
        NativeBuffer number = NativeBuffer.scratch(4);
        number.bytes().putInt(0, 0);
        boolean ready = Libc.ioctl.call(ours, TIOCSPTLCK, number.address()) == 0
                && Libc.ioctl.call(ours, TIOCGPTN, number.address()) == 0;
        return ready ? Fd.open("/dev/pts/" + number.bytes().getInt(0), Fd.O_WRONLY) : -1;
    }

    private static boolean stopTranslating(int terminal) {
        NativeBuffer settings = NativeBuffer.scratch(TERMIOS_SIZE);
        if (Libc.ioctl.call(terminal, TCGETS, settings.address()) < 0) {
            return false;
        }
        settings.bytes().putInt(OUTPUT_FLAGS, 0);
        return Libc.ioctl.call(terminal, TCSETS, settings.address()) == 0;
    }
}
