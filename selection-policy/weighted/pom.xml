<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-policy-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-policy-weighted</artifactId>
  <name>LNet weighted policy</name>

  <dependencies>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-api</artifactId>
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
