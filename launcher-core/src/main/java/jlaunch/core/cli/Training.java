package jlaunch.core.cli;

import java.util.List;
import jlaunch.api.Environment;
import jlaunch.proxy.io.Children;
import jlaunch.proxy.io.EventLoop;
import jlaunch.proxy.io.Invocation;

/**
 * The run that trains the AOT cache during the build. What it does not load or link costs time in every real launch, so
 * it goes through each common path once, with real ranks, in a scratch directory.
 */
public final class Training {
    private static final String PMI = """
            say() { echo "$1" >&$PMI_FD; read -r _ <&$PMI_FD; }
            say 'cmd=init pmi_version=1 pmi_subversion=1'; say cmd=get_maxes; say cmd=get_appnum
            say cmd=get_my_kvsname; say "cmd=put key=k$PMI_RANK value=v"; say cmd=barrier_in
            say 'cmd=barrier_in group=NODE:1'; say 'cmd=get key=k0'; say 'cmd=get key=PMI_x'; say cmd=finalize
            cat; echo out; printf err >&2
            """;

    private final Invocation own = Invocation.read(0);
    private final EventLoop loop = new EventLoop();
    private final Children children = new Children(loop, true);

    private Training() {}

    public static void main(String[] arguments) {
        Training training = new Training();
        training.expect(0, "-n", "2", "true");
        training.expect(0, "-l", "-genv", "A", "b", "-n", "2", "bash", "-c", PMI);
        training.expect(0, "-launcher", "fork", "-hosts", "a:2,b", "bash", "-c", PMI);
        training.expect(3, "-n", "2", "bash", "-c", "sleep 9 & exit 3");
        training.expect(0, "-bind-to", "core", "-ppn", "1", "-wdir", "/", "true");
        training.expect(0, "--explain", "-launcher", "fork", "-hosts", "a,localhost", "true");
        training.expect(2, "-nn");
        System.exit(0);
    }

    private void expect(int status, String... arguments) {
        expect(status, own.environment(), arguments);
    }

    private void expect(int status, Environment environment, String... arguments) {
        int actual = Main.run(new Invocation(own.program(), List.of(arguments), environment, 0), loop, children);
        if (actual != status) {
            throw new IllegalStateException("jlaunch " + String.join(" ", arguments) + " ended with " + actual);
        }
    }
}
