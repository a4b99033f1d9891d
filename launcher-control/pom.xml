<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>launcher-control</artifactId>
  <description>The messages and their values, the secured channel, the tree of proxies</description>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>launcher-platform</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests of the modules above share this one's sample worlds. They need the jar even when tests are skipped. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
