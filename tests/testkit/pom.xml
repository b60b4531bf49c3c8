<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-tests-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-testkit</artifactId>
  <name>LNet test kit</name>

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
      <artifactId>lnet-verbs</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <!-- The contract suites are main code here, and run with the JUnit and AssertJ of the module that extends them. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
