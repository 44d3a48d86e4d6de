package dev.trinopaimon.format;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;

import java.io.IOException;
import java.util.List;

/**
 * Bounds far above real use, which keep a damaged or absurd table from exhausting a server.
 */
public final class Limits
{
    /**
     * Schemas, snapshots, tags, consumers and statistics.
     */
    public static final int MAX_JSON_BYTES = 16 << 20;
    /**
     * Manifests, manifest lists and index manifests, as stored.
     */
    public static final int MAX_MANIFEST_BYTES = 256 << 20;
    public static final int MAX_COLUMNS = 10_000;
    public static final int MAX_TYPE_NESTING = 64;
    /**
     * Sorted runs that one split of a query holds open.
     */
    public static final int MAX_OPEN_RUNS = 5_000;

    private Limits() {}

    /**
     * Describes each limit that the columns of a table exceed.
     */
    public static List<String> exceededBy(List<DataField> columns)
    {
        ImmutableList.Builder<String> problems = ImmutableList.builder();
        if (columns.size() > MAX_COLUMNS) {
            problems.add("it has %s columns, and the limit is %s".formatted(columns.size(), MAX_COLUMNS));
        }
        columns.stream()
                .filter(column -> nesting(column.type()) > MAX_TYPE_NESTING)
                .findFirst()
                .ifPresent(column -> problems.add("the type of column '%s' is nested deeper than the limit of %s".formatted(column.name(), MAX_TYPE_NESTING)));
        return problems.build();
    }

    public static void checkFileSize(long size, long limit)
            throws FileTooLargeException
    {
        if (size > limit) {
            throw new FileTooLargeException(size, limit);
        }
    }

    private static int nesting(DataType type)
    {
        return switch (type) {
            case ScalarType _, OpaqueType _ -> 0;
            case ArrayDataType array -> 1 + nesting(array.element());
            case MultisetDataType multiset -> 1 + nesting(multiset.element());
            case MapDataType map -> 1 + Math.max(nesting(map.key()), nesting(map.value()));
            case RowDataType row -> 1 + row.fields().stream().mapToInt(field -> nesting(field.type())).max().orElse(0);
        };
    }

    public static final class FileTooLargeException
            extends IOException
    {
        private static final long serialVersionUID = 1;

        private FileTooLargeException(long size, long limit)
        {
            super("it has %s bytes, and the limit is %s".formatted(size, limit));
        }
    }
}
