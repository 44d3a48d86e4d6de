package dev.trinopaimon.format.type;

import io.trino.spi.type.Type;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * A column or a field of a row. Its id is its identity: names and types change, ids never do.
 */
public record DataField(int id, String name, DataType type, Optional<String> description, Optional<String> defaultValue)
{
    public DataField
    {
        requireNonNull(name, "name is null");
        requireNonNull(type, "type is null");
        requireNonNull(description, "description is null");
        requireNonNull(defaultValue, "defaultValue is null");
    }

    public static DataField of(int id, String name, DataType type)
    {
        return new DataField(id, name, type, Optional.empty(), Optional.empty());
    }

    public DataField withName(String name)
    {
        return new DataField(id, name, type, description, defaultValue);
    }

    public DataField withType(DataType type)
    {
        return new DataField(id, name, type, description, defaultValue);
    }

    public Type storageType()
    {
        return StorageTypes.of(type);
    }
}
