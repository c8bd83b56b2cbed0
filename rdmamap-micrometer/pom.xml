<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rdmamap</groupId>
    <artifactId>rdmamap-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>rdmamap-micrometer</artifactId>
  <description>Micrometer meters for RDMA ports.</description>

  <properties>
    <javac.reads>--add-reads=io.rdmamap.micrometer=ALL-UNNAMED</javac.reads>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-ethtool</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-netlink</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
