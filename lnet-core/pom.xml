<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-core-parent</artifactId>
  <packaging>pom</packaging>
  <name>LNet core</name>

  <modules>
    <module>api</module>
    <module>internal-api</module>
    <module>router</module>
  </modules>
</project>
