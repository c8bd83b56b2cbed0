<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rdmamap</groupId>
    <artifactId>rdmamap-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>rdmamap-ethtool</artifactId>
  <description>Priority lanes from ethtool statistics.</description>

  <properties>
    <javac.reads>--add-reads=io.rdmamap.ethtool=ALL-UNNAMED</javac.reads>
    <test.roots>${test.support},${test.kit}</test.roots>
    <test.without>**/cli/**,**/fabric/**,**/netlink/**</test.without>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.rdmamap</groupId>
      <artifactId>rdmamap-linux</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
      <scope>test</scope>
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
  </dependencies>
</project>
