<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-tests-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-fuzz-tests</artifactId>
  <name>LNet fuzzing</name>

  <dependencies>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-router</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-verbs</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-iwarp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnd-o2ib</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnd-tcp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-config</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnetctl</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- ./run fuzz starts the fuzzer on this class path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/class-path</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
