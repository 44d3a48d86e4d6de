package dev.trinopaimon.format.type;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Limits;

import java.util.List;

public final class ColumnLimits
{
    private ColumnLimits() {}

    /**
     * Describes each of the {@link Limits} that the columns of a table exceed.
     */
    public static List<String> exceededBy(List<DataField> columns)
    {
        ImmutableList.Builder<String> problems = ImmutableList.builder();
        if (columns.size() > Limits.MAX_COLUMNS) {
            problems.add("it has %s columns, and the limit is %s".formatted(columns.size(), Limits.MAX_COLUMNS));
        }
        columns.stream()
                .filter(column -> nesting(column.type()) > Limits.MAX_TYPE_NESTING)
                .findFirst()
                .ifPresent(column -> problems.add("the type of column '%s' is nested deeper than the limit of %s".formatted(column.name(), Limits.MAX_TYPE_NESTING)));
        return problems.build();
    }

    private static int nesting(DataType type)
    {
        return switch (type) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> 0;
            case ArrayDataType array -> 1 + nesting(array.element());
            case MultisetDataType multiset -> 1 + nesting(multiset.element());
            case MapDataType map -> 1 + Math.max(nesting(map.key()), nesting(map.value()));
            case RowDataType row -> 1 + row.fields().stream().mapToInt(field -> nesting(field.type())).max().orElse(0);
        };
    }
}
