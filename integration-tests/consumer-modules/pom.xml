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
</project>
