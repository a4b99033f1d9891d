<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>distribution</artifactId>
  <packaging>pom</packaging>
  <description>Builds target/jlaunch: the start script, a linked runtime and its AOT cache</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>adapter-slurm</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>adapter-sge</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>adapter-ssh</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>adapter-torque</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/assemble</executable>
              <arguments>
                <argument>${project.version}</argument>
                <classpath/>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
