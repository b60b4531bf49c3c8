<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-tests-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-simulation</artifactId>
  <name>LNet whole-network simulation</name>

  <dependencies>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-internal-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-router</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-verbs</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-iwarp</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnd-o2ib</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnd-tcp</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-policy-health-credits</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-policy-round-robin</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-policy-weighted</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-policy-adaptive</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-testkit</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- The first logger settles the provider, whichever test asks for it. -->
            <slf4j.provider>io.lnet.simulation.LogProvider</slf4j.provider>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- ./run starts the simulation on this class path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/class-path</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
