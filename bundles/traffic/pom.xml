<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-bundles-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-traffic</artifactId>
  <name>LNet traffic accounting</name>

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
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-lnd-tcp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
