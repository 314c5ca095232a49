<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tabledelta</groupId>
    <artifactId>tabledelta</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tabledelta-bench</artifactId>
  <description>The data generator, JMH benchmarks and whole-process comparisons with peers.</description>

  <dependencies>
    <dependency>
      <groupId>io.tabledelta</groupId>
      <artifactId>tabledelta-connectors</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>1.37</version>
    </dependency>
  </dependencies>
</project>
