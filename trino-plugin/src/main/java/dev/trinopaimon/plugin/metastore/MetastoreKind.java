package dev.trinopaimon.plugin.metastore;

public enum MetastoreKind
{
    FILESYSTEM,
    HIVE,
    JDBC,
    REST,
}
