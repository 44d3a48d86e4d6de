package dev.trinopaimon.format.semantics;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a table's rows come from, by its option {@code type}.
 */
public enum TableKind
{
    /**
     * The files that a snapshot lists.
     */
    SNAPSHOTS,
    /**
     * A format table: whatever Parquet or ORC files its folder holds.
     */
    USER_FILES,
    /**
     * An object table: one row for each file in its folder.
     */
    FILE_LIST;

    /**
     * The columns of every object table, whatever its schema says.
     */
    public static final List<DataField> FILE_LIST_COLUMNS = ImmutableList.of(
            DataField.of(0, "path", ScalarType.STRING.withNullable(false)),
            DataField.of(1, "name", ScalarType.STRING.withNullable(false)),
            DataField.of(2, "length", ScalarType.of(ScalarKind.BIGINT).withNullable(false)),
            DataField.of(3, "mtime", ScalarType.of(ScalarKind.BIGINT).withNullable(false)),
            DataField.of(4, "atime", ScalarType.of(ScalarKind.BIGINT).withNullable(false)),
            DataField.of(5, "owner", ScalarType.STRING));

    /**
     * Returns empty for a type that the connector cannot read.
     */
    public static Optional<TableKind> of(Map<String, String> options)
    {
        return switch (RefusedOptions.TYPE.type().spell(options.getOrDefault(RefusedOptions.TYPE.key(), ""))) {
            case "", "table", "materialized-table" -> Optional.of(SNAPSHOTS);
            case "format-table" -> Optional.of(USER_FILES);
            case "object-table" -> Optional.of(FILE_LIST);
            default -> Optional.empty();
        };
    }
}
