<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
    <!-- The parts that are used of two large libraries -->
    <id>trimmed</id>
    <formats>
        <format>jar</format>
    </formats>
    <includeBaseDirectory>false</includeBaseDirectory>

    <dependencySets>
        <!-- The file system cache names RocksDB's classes in its settings, but keeps its pages in plain files. It loads no native library. -->
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <includes>
                <include>org.rocksdb:rocksdbjni</include>
            </includes>
            <unpack>true</unpack>
            <unpackOptions>
                <includes>
                    <include>org/rocksdb/**</include>
                </includes>
            </unpackOptions>
        </dependencySet>
        <!-- fastutil without its trees, and without the maps whose key types nothing uses. TestPluginZip checks that no class is missed. -->
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <includes>
                <include>it.unimi.dsi:fastutil</include>
            </includes>
            <unpack>true</unpack>
            <unpackOptions>
                <excludes>
                    <exclude>%regex[.*Tree(Map|Set).*]</exclude>
                    <exclude>%regex[.*(Byte|Char|Short|Float|Double|Reference)2[A-Za-z]*Map.*]</exclude>
                    <exclude>%regex[.*2[A-Za-z]*(Linked|Sorted)[A-Za-z]*Map.*]</exclude>
                </excludes>
            </unpackOptions>
        </dependencySet>
    </dependencySets>
</assembly>
