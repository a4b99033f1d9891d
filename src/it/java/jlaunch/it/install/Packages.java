package jlaunch.it.install;

import java.nio.file.Path;
import jlaunch.it.Machine;
import jlaunch.it.Shell;
import jlaunch.it.Stage;

/** The built packages, where every user and node can read them and no node can write. */
final class Packages {
    static final Path DIRECTORY = Stage.DIRECTORY.resolve("packages");

    /** The tarball's top folder, unpacked and then moved to a path with blanks. */
    static final Path UNPACKED = DIRECTORY.resolve("with two blanks");

    static {
        Machine.run(
                        "bash",
                        "-ec",
                        """
                        umask 022
                        mkdir -p "$2/unpacking" && cd "$2"
                        cp "$1"/target/jlaunch-*-linux-"$(uname -m)".tar.gz "$1"/target/jlaunch_*.deb .
                        tar -C unpacking -xzf ./*.tar.gz
                        mv -T unpacking/jlaunch-* "$3"
                        rmdir unpacking # Fails unless there was one top folder.
                        """,
                        "packages",
                        Machine.REPOSITORY.toString(),
                        DIRECTORY.toString(),
                        UNPACKED.toString())
                .succeeded();
    }

    private Packages() {}

    /** A shell with {@code $packages} and {@code $tree} set to the two, which stops at the first failure. */
    static Shell in(Shell shell) {
        return shell.after("set -eo pipefail; packages='" + DIRECTORY + "' tree='" + UNPACKED + "'");
    }
}
