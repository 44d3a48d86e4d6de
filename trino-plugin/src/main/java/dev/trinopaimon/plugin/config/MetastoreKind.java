package dev.trinopaimon.plugin.config;

public enum MetastoreKind
{
    FILESYSTEM,
    HIVE,
    JDBC,
    REST,
}
