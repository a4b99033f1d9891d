import java.nio.file.Path;
import java.util.List;
import jlaunch.core.api.Launcher;

/** A user's program: runs two ranks through the installation that its argument names. */
class Workflow {
    public static void main(String[] arguments) throws Exception {
        try (Launcher launcher = Launcher.open(Path.of(arguments[0]), List.of("-hosts", "localhost:2"))) {
            int status = launcher.submit(List.of("-n", "2", "printenv", "PMI_SIZE")).await().status();
            System.out.println("status " + status);
        }
    }
}
