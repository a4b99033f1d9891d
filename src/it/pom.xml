<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jlaunch</groupId>
    <artifactId>jlaunch</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>integration-tests</artifactId>
  <description>Tests of the built distribution, on this machine and on containerized clusters; the benchmark</description>

  <properties>
    <it.forks>2</it.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>distribution</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jlaunch</groupId>
      <artifactId>lsf-plugin</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.36</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <!-- A class named with -Dit.test has tests in only one of the two executions. -->
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <jlaunch.root>${maven.multiModuleProjectDirectory}</jlaunch.root>
          </systemPropertyVariables>
          <!-- Testcontainers must pull no helper image: resources/cluster/keeper does the cleaning up. -->
          <environmentVariables>
            <TESTCONTAINERS_RYUK_DISABLED>true</TESTCONTAINERS_RYUK_DISABLED>
            <TESTCONTAINERS_CHECKS_DISABLE>true</TESTCONTAINERS_CHECKS_DISABLE>
            <TESTCONTAINERS_HOST_OVERRIDE>localhost</TESTCONTAINERS_HOST_OVERRIDE>
            <TESTCONTAINERS_DOCKERCONFIG_SOURCE>autoIgnoringUserProperties</TESTCONTAINERS_DOCKERCONFIG_SOURCE>
          </environmentVariables>
        </configuration>
        <executions>
          <!-- Most tests wait more than they compute, so two JVMs share them, each with containers of its own. -->
          <execution>
            <id>containers</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <excludedGroups>emulated</excludedGroups>
              <forkCount>${it.forks}</forkCount>
            </configuration>
          </execution>
          <!-- The emulated machines need every core. -->
          <execution>
            <id>emulated</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <groups>emulated</groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>java/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
