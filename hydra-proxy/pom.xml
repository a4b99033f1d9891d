<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hydra-proxy</artifactId>
  <description>The per-node program: spawning, PMI servers, streams, node probe</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-control</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-control</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
