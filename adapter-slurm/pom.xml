<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>adapter-slurm</artifactId>
  <description>Slurm: the allocation from its environment, proxies through srun</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
