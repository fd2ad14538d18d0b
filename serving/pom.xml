<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.perk</groupId>
    <artifactId>perk</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>serving</artifactId>
  <description>Lucene shards, the root that merges them, the HTTP API and the search page.</description>

  <dependencies>
    <dependency>
      <groupId>dev.perk</groupId>
      <artifactId>observers</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>9.12.3</version>
    </dependency>
  </dependencies>
</project>
