<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>adapter-sge</artifactId>
  <description>Grid Engine: the allocation from PE_HOSTFILE, proxies through qrsh</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
