package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The example plug-in, installed as docs/plug-ins.md says, in an LSF job made of variables and a stand-in blaunch. */
class PlugInIT {
    private static final Path EXAMPLE = Machine.REPOSITORY.resolve("examples/lsf-plugin");
    private static final Path JARS = Stage.DIRECTORY.resolve("lsf");

    private final Shell job = Site.headNode().after("""
            export LSB_JOBID=7 LSB_MCPU_HOSTS='node1 1 node2 2 node3 1' LSF_BINDIR=$RESOURCES/lsf
            """);

    @BeforeAll
    static void buildTheExampleWithMavenAndWithTheJdkAlone() {
        Machine.run(
                        "bash",
                        "-ec",
                        """
                        PATH=$1/bin:$PATH prefix=$2 example=$3
                        umask 022; mkdir -p "$4"/{maven,jdk}; cd "$4"
                        cp "$example/target/lsf-plugin.jar" maven
                        javac -cp "$prefix/share/jlaunch/launcher-api.jar" -d classes "$example"/src/main/java/example/lsf/*.java
                        jar -c -f jdk/lsf.jar -C classes . -C "$example/src/main/resources" .
                        """,
                        "build",
                        System.getProperty("java.home"),
                        "" + Stage.DISTRIBUTION,
                        "" + EXAMPLE,
                        "" + JARS)
                .succeeded();
    }

    @Test
    void aJarInAFolderOfJlaunchPluginsRunsAnMpiJob() {
        Result result = job.run("mkdir empty; JLAUNCH_PLUGINS=$PWD/empty:%s/maven jlaunch %s && sort blaunched >&2"
                .formatted(JARS, MpiLibrary.MPICH_4.hello()));
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(1, 2, 1));
        assertThat(result.stderr()).isEqualTo("node2\nnode3\n");
    }

    @Test
    void aJarInTheInstalledTreeNeedsNoVariableAndKeepsItsNodeVariables() {
        Result result = job.run("""
                cp -r %s tree; mkdir -p tree/plugins; cp %s/jdk/lsf.jar tree/plugins
                LSF_PM_TASKID=1 tree/bin/jlaunch sh -c 'echo $PMI_RANK $(hostname) $LSF_PM_TASKID $LSB_JOBID'
                """.formatted(Stage.DISTRIBUTION, JARS));
        assertThat(result.succeededQuietly().lines())
                .containsExactlyInAnyOrder("0 node1 1 7", "1 node2 2 7", "2 node2 2 7", "3 node3 3 7");
    }

    @Test
    void aPlugInsErrorIsPrintedOnceAndNothingStarts() {
        Result result = job.run("LSB_MCPU_HOSTS=node1 JLAUNCH_PLUGINS=" + JARS + "/maven jlaunch echo started");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr())
                .startsWith("jlaunch: LSB_MCPU_HOSTS: the slots of node1")
                .hasLineCount(1);
    }
}
