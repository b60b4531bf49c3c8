<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-features-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lnet-guest-tests</artifactId>
  <name>LNet tests on Soft-RoCE</name>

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
      <artifactId>lnet-rdma-core</artifactId>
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
      <artifactId>lnet-policy-health-credits</artifactId>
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
    <!-- Only so that its tarball is built first. -->
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-distribution</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <!-- They need the tarball, which "mvn test" does not make. -->
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
        <configuration>
          <forkedProcessTimeoutInSeconds>1500</forkedProcessTimeoutInSeconds>
          <systemPropertyVariables>
            <lnet.tarball>${project.basedir}/../distribution/target/lnet-distribution-${project.version}.tar.gz</lnet.tarball>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
