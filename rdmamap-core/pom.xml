<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rdmamap</groupId>
    <artifactId>rdmamap-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>rdmamap-core</artifactId>
  <description>Devices, ports, GIDs, netdevs, counters, rates, placement and health, in pure Java.</description>

  <properties>
    <javac.reads>--add-reads=io.rdmamap=ALL-UNNAMED</javac.reads>
    <test.roots>${test.support},${test.kit}</test.roots>
    <test.without>**/cli/**,**/ethtool/**,**/fabric/**,**/netlink/**</test.without>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava-testlib</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
