package dev.trinopaimon.format.schema.rules;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The rules for which columns each kind of file index can cover.
 */
final class FileIndexRules
{
    private static final Map<String, Predicate<ScalarType>> COVERED_TYPES = ImmutableMap.of(
            "bloom-filter", type -> !isAnyOf(type, ScalarKind.BOOLEAN, ScalarKind.DECIMAL),
            "bitmap", type -> !isAnyOf(type, ScalarKind.DECIMAL, ScalarKind.BINARY, ScalarKind.VARBINARY),
            "bsi", type -> !isAnyOf(type, ScalarKind.BOOLEAN, ScalarKind.FLOAT, ScalarKind.DOUBLE, ScalarKind.CHAR, ScalarKind.VARCHAR, ScalarKind.BINARY, ScalarKind.VARBINARY),
            "range-bitmap", FileIndexRules::suitsRangeBitmap);

    private FileIndexRules() {}

    static void check(Definition table)
    {
        table.options().forEach((key, value) -> {
            ColumnOptions.fileIndexType(key).ifPresent(indexType -> checkIndex(table, key, indexType, value));
            List<String> segments = Splitter.on('.').splitToList(key);
            if (segments.size() == 4 && segments.getFirst().equals("file-index")) {
                String listKey = "file-index.%s.columns".formatted(segments.get(1));
                String column = segments.get(2);
                boolean listed = OptionValues.parseNames(table.options().getOrDefault(listKey, "")).stream().anyMatch(entry -> entry.equals(column) || entry.startsWith(column + "["));
                table.refuseIf(!listed, key, "needs '%s' to be listed in '%s'".formatted(column, listKey));
            }
        });
    }

    private static void checkIndex(Definition table, String key, String indexType, String columns)
    {
        Predicate<ScalarType> covers = COVERED_TYPES.get(indexType);
        if (covers == null) {
            table.refuse(key, "names no known index: expected one of " + String.join(", ", COVERED_TYPES.keySet()));
            return;
        }
        table.refuseIf(columns.isBlank(), key, "lists no column");
        for (String entry : OptionValues.parseNames(columns)) {
            boolean mapEntry = entry.contains("[");
            table.schema().findField(mapEntry ? entry.substring(0, entry.indexOf('[')) : entry).ifPresent(field -> {
                Optional<DataType> indexed = mapEntry ? valueOfTextMap(field.type()).filter(_ -> entry.endsWith("]")) : Optional.of(field.type());
                boolean suits = indexed.filter(type -> type instanceof ScalarType scalar && covers.test(scalar)).isPresent();
                table.refuseIf(!suits, key, "cannot cover '%s' of type %s".formatted(entry, field.type()));
            });
        }
    }

    private static Optional<DataType> valueOfTextMap(DataType type)
    {
        if (type instanceof MapDataType map && map.key() instanceof ScalarType key && isAnyOf(key, ScalarKind.CHAR, ScalarKind.VARCHAR)) {
            return Optional.of(map.value());
        }
        return Optional.empty();
    }

    private static boolean suitsRangeBitmap(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, CHAR, VARCHAR, DATE, TIME -> true;
            case DECIMAL -> type.precision() <= 18;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() <= 6;
            case BINARY, VARBINARY -> false;
        };
    }

    private static boolean isAnyOf(ScalarType type, ScalarKind... kinds)
    {
        return Arrays.asList(kinds).contains(type.kind());
    }
}
