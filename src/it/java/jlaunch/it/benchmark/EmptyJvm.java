package jlaunch.it.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import jlaunch.it.Stage;

/** The floor for anything written in Java: a program that does nothing, with jlaunch's runtime and an AOT cache. */
public final class EmptyJvm {
    private EmptyJvm() {}

    public static void main(String[] arguments) {}

    /** Shell lines that train its cache and leave its command line in {@code $EMPTY}. */
    static String setUp() throws IOException {
        Path jar = Stage.DIRECTORY.resolve("empty.jar");
        String entry = EmptyJvm.class.getName().replace('.', '/') + ".class";
        try (OutputStream file = Files.newOutputStream(jar);
                JarOutputStream out = new JarOutputStream(file);
                InputStream in = EmptyJvm.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
        String java = Stage.DISTRIBUTION
                + "/runtime/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp " + jar;
        return """
                %1$s -XX:AOTCacheOutput=empty.aot %2$s >/dev/null 2>&1
                export EMPTY="%1$s -XX:AOTCache=empty.aot %2$s"
                """.formatted(java, EmptyJvm.class.getName());
    }
}
