<?xml version="1.0" encoding="UTF-8"?>
<!-- Lists the jars of one Spark release, for bin/spark-tests. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.rdmamap</groupId>
  <artifactId>spark-distribution</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <profiles>
    <profile>
      <id>spark-3</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-core_2.12</artifactId>
          <version>3.5.10</version>
        </dependency>
        <!-- The versions in Spark's own download. Maven would pick others. -->
        <dependency>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-core</artifactId>
          <version>2.15.2</version>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-api</artifactId>
          <version>2.0.7</version>
        </dependency>
        <dependency>
          <groupId>com.google.guava</groupId>
          <artifactId>guava</artifactId>
          <version>14.0.1</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>spark-4</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-core_2.13</artifactId>
          <version>4.3.0</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
