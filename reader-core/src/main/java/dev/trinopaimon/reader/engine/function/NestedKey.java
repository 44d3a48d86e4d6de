package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.MergeOptions;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.RowType;

import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The fields that identify the rows of an array that is used as a nested table.
 */
record NestedKey(RowType type, List<Integer> fields, MergeOptions.NullKeys nullStrategy)
{
    NestedKey
    {
        fields = ImmutableList.copyOf(fields);
    }

    /**
     * Returns empty for a row that takes no part.
     */
    Optional<Object> of(Block rows, int position)
    {
        if (rows.isNull(position)) {
            return Optional.empty();
        }
        SqlRow row = type.getObject(rows, position);
        if (nullStrategy != MergeOptions.NullKeys.MERGE && fields.stream().anyMatch(field -> row.getRawFieldBlock(field).isNull(row.getRawIndex()))) {
            checkArgument(nullStrategy == MergeOptions.NullKeys.IGNORE, "a nested key has a null field, and 'nested-key-null-strategy' is 'error'");
            return Optional.empty();
        }
        return Optional.of(ValueKeys.ofFields(type, row, fields));
    }
}
