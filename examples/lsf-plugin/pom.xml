<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>lsf-plugin</artifactId>
  <description>An example plug-in, not part of the distribution: LSF's host list and blaunch</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>lsf-plugin</finalName>
  </build>
</project>
