<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>launcher-platform</artifactId>
  <description>Linux calls and the event loop</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- For SignalTrap. src/dist/lib/jvm.options grants the same at run time. -->
          <compilerArgs combine.children="append">
            <arg>--add-exports=java.base/jdk.internal.misc=jlaunch.platform</arg>
            <arg>-Xlint:-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
