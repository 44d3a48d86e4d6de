<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.trinopaimon</groupId>
        <artifactId>trino-paimon</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>file-formats</artifactId>
    <description>Pages to and from Parquet, ORC and Avro</description>

    <dependencies>
        <dependency>
            <groupId>dev.trinopaimon</groupId>
            <artifactId>table-format</artifactId>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-parquet</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.trinopaimon</groupId>
            <artifactId>table-format</artifactId>
            <type>test-jar</type>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
