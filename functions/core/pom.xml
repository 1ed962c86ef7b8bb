<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.freshet</groupId>
    <artifactId>freshet</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>freshet-core</artifactId>
  <description>The rules, the use cases and their ports. No Azure and no I/O.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
    </dependency>
    <dependency>
      <groupId>de.focus-shift</groupId>
      <artifactId>jollyday-jackson</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!--
      Mutation testing of the rules, by this module's tests alone. It takes minutes, so ./check
      leaves it out. The report is in target/pit-reports.
        mvn -Pmutation -pl functions/core test
      Add -Dmutation.classes='io.freshet.core.rules.gate.*' for fewer classes.
    -->
    <profile>
      <id>mutation</id>
      <properties>
        <mutation.classes>io.freshet.core.rules.*</mutation.classes>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <configuration>
              <targetClasses>${mutation.classes}</targetClasses>
              <targetTests>io.freshet.core.*</targetTests>
              <mutationThreshold>85</mutationThreshold>
              <outputFormats>HTML,XML</outputFormats>
              <threads>2</threads>
            </configuration>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
