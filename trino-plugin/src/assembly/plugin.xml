<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <baseDirectory>paimon</baseDirectory>

    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <!-- Artifact names such as "json" and "log" are not unique without their group -->
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
            <excludes>
                <!-- Trino's servers run on Linux. Elsewhere Netty uses the JDK's TLS. -->
                <exclude>io.netty:netty-tcnative-boringssl-static:jar:windows-x86_64:*</exclude>
                <exclude>io.netty:netty-tcnative-boringssl-static:jar:osx-x86_64:*</exclude>
                <exclude>io.netty:netty-tcnative-boringssl-static:jar:osx-aarch_64:*</exclude>
                <!-- Trino reaches Google Cloud Storage over HTTP. These serve only the client's gRPC transport. -->
                <exclude>io.grpc:grpc-netty-shaded</exclude>
                <exclude>io.grpc:grpc-services</exclude>
                <exclude>io.grpc:grpc-xds</exclude>
                <exclude>io.grpc:grpc-googleapis</exclude>
                <exclude>org.conscrypt:conscrypt-openjdk-uber</exclude>
                <!-- No client speaks HTTP/3 -->
                <exclude>io.netty:netty-codec-native-quic</exclude>
                <!-- Replaced by the jar of trimmed.xml -->
                <exclude>org.rocksdb:rocksdbjni</exclude>
                <exclude>it.unimi.dsi:fastutil</exclude>
                <!-- The server shares these with its plugins -->
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>io.opentelemetry:opentelemetry-api</exclude>
                <exclude>io.opentelemetry:opentelemetry-api-incubator</exclude>
                <exclude>io.opentelemetry:opentelemetry-common</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
                <exclude>io.trino:trino-spi</exclude>
                <exclude>org.locationtech.jts:jts-core</exclude>
            </excludes>
        </dependencySet>
    </dependencySets>

    <files>
        <file>
            <source>${project.build.directory}/libraries-trimmed.jar</source>
        </file>
    </files>

    <fileSets>
        <fileSet>
            <directory>${project.basedir}/hdfs-client/target/hdfs</directory>
            <outputDirectory>hdfs</outputDirectory>
        </fileSet>
    </fileSets>
</assembly>
