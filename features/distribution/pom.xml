<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lnet</groupId>
    <artifactId>lnet-features-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>lnet-distribution</artifactId>
  <packaging>karaf-assembly</packaging>
  <name>LNet distribution</name>

  <dependencies>
    <dependency>
      <groupId>org.apache.karaf.features</groupId>
      <artifactId>framework</artifactId>
      <version>${karaf.version}</version>
      <type>kar</type>
    </dependency>
    <dependency>
      <groupId>org.apache.karaf.features</groupId>
      <artifactId>standard</artifactId>
      <version>${karaf.version}</version>
      <type>xml</type>
      <classifier>features</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lnet</groupId>
      <artifactId>lnet-features</artifactId>
      <version>${project.version}</version>
      <type>xml</type>
      <classifier>features</classifier>
    </dependency>
    <!-- The assembly ships every jar in another scope, so what the parent gives all modules is set aside. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.annotation</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.karaf.tooling</groupId>
        <artifactId>karaf-maven-plugin</artifactId>
        <executions>
          <execution>
            <!-- It needs the jars, which "mvn test" does not make. -->
            <id>default-assembly</id>
            <phase>prepare-package</phase>
          </execution>
        </executions>
        <configuration>
          <!-- The plugin knows no later Java; assembly-property-edits.xml declares 25. -->
          <javase>21</javase>
          <installAllFeaturesByDefault>false</installAllFeaturesByDefault>
          <startupFeatures>
            <feature>lnet-karaf-shim</feature>
          </startupFeatures>
          <bootFeatures>
            <!-- A library of the boot class path, which SSH needs and only a boot feature can add. -->
            <feature>jaas-boot</feature>
            <feature>lnet</feature>
          </bootFeatures>
          <installedFeatures>
            <feature>lnet-ssh</feature>
          </installedFeatures>
          <archiveZip>false</archiveZip>
          <pathPrefix>lnet-router</pathPrefix>
          <!-- Karaf's own launchers, its sample accounts, and the parts that are never loaded. -->
          <filesToRemove>
            <file>bin/client</file>
            <file>bin/client.bat</file>
            <file>bin/instance</file>
            <file>bin/instance.bat</file>
            <file>bin/karaf</file>
            <file>bin/karaf.bat</file>
            <file>bin/setenv</file>
            <file>bin/setenv.bat</file>
            <file>bin/shell</file>
            <file>bin/shell.bat</file>
            <file>bin/start</file>
            <file>bin/start.bat</file>
            <file>bin/status</file>
            <file>bin/status.bat</file>
            <file>bin/stop</file>
            <file>bin/stop.bat</file>
            <file>bin/inc</file>
            <file>deploy</file>
            <file>etc/all.policy</file>
            <file>etc/equinox-debug.properties</file>
            <file>etc/keys.properties</file>
            <file>etc/users.properties</file>
            <file>lib/endorsed</file>
            <file>lib/ext</file>
            <file>lib/boot/org.apache.karaf.specs.activator-${karaf.version}.jar</file>
            <file>system/org/eclipse</file>
            <file>system/org/apache/karaf/org.apache.karaf.client</file>
            <file>system/org/ops4j/pax/logging/pax-logging-logback</file>
            <file>bin/contrib</file>
            <file>data</file>
          </filesToRemove>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
