package dev.trinopaimon.format.options;

public enum BucketFunctionType
{
    DEFAULT,
    MOD,
    HIVE,
}
