package dev.trinopaimon.format.options;

import java.util.stream.Stream;

/**
 * The values of the option {@code type} whose tables consist of snapshots. Format and object tables, among others, do not.
 */
public enum TableType
{
    TABLE,
    MATERIALIZED_TABLE;

    public static final String OPTION = "type";

    public static boolean isSupported(String value)
    {
        return Stream.of(values()).anyMatch(type -> type.name().equalsIgnoreCase(value.replace('-', '_')));
    }
}
