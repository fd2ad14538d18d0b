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

  <artifactId>tools</artifactId>
  <description>The perk command and its wiring.</description>

  <properties>
    <!-- ./perk sets these to get the package as a folder. -->
    <perk.package.skip>false</perk.package.skip>
    <perk.package.format>tar.gz</perk.package.format>
    <perk.package.folder>${project.build.directory}</perk.package.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.perk</groupId>
      <artifactId>embedded-hbase</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.perk</groupId>
      <artifactId>serving</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <skipAssembly>${perk.package.skip}</skipAssembly>
              <descriptors>
                <descriptor>src/main/assembly.xml</descriptor>
              </descriptors>
              <formats>
                <format>${perk.package.format}</format>
              </formats>
              <outputDirectory>${perk.package.folder}</outputDirectory>
              <finalName>perk-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <perk.package.skip>true</perk.package.skip>
      </properties>
    </profile>
  </profiles>
</project>
