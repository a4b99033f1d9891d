<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>launcher-core</artifactId>
  <description>Command line, process map, job-wide KVS, fabric choice, supervision</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-control</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>hydra-proxy</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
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
