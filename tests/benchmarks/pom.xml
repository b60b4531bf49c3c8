<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-tests-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-benchmarks</artifactId>
  <name>LNet demo and benchmarks</name>

  <properties>
    <jmh.version>1.37</jmh.version>
    <errorprone.options>-Xplugin:ErrorProne -XepExcludedPaths:.*/jmh_generated/.*</errorprone.options>
    <checkstyle.excludes>**/jmh_generated/**</checkstyle.excludes>
  </properties>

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
      <artifactId>lnet-config</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnetctl</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-rdma-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-testkit</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <!-- The test kit's verbs rig checks with it. -->
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <!-- ./run starts the demo and the benchmarks on this class path. -->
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
