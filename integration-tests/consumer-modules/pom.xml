<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's dependencies on every module, with core and linux coming along. bin/consumer-tests resolves them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>every-module</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-ethtool</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-netlink</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-fabric</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-json</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-micrometer</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-kubernetes</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-testkit</artifactId>
      <version>${rdmamap.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- The versions that docs/architecture.md promises, pinned as a framework's BOM would. -->
      <id>oldest</id>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>com.fasterxml.jackson</groupId>
            <artifactId>jackson-bom</artifactId>
            <version>2.15.0</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
          <dependency>
            <groupId>io.micrometer</groupId>
            <artifactId>micrometer-core</artifactId>
            <version>1.9.0</version>
          </dependency>
          <dependency>
            <groupId>com.google.guava</groupId>
            <artifactId>guava</artifactId>
            <version>27.0-jre</version>
          </dependency>
          <dependency>
            <groupId>com.google.jimfs</groupId>
            <artifactId>jimfs</artifactId>
            <version>1.2</version>
          </dependency>
          <dependency>
            <groupId>net.java.dev.jna</groupId>
            <artifactId>jna-jpms</artifactId>
            <version>5.8.0</version>
          </dependency>
        </dependencies>
      </dependencyManagement>
    </profile>
  </profiles>
</project>
