package dev.trinopaimon.writer.check;

import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.stream.Collectors.joining;

/**
 * The errors for rows that a table cannot take.
 */
public final class WriteErrors
{
    private WriteErrors() {}

    /**
     * @param blocks the block of each key field
     */
    public static TrinoException duplicateKey(TableSemantics table, List<DataField> keyFields, IntFunction<Block> blocks, int position)
    {
        return badRow(table, "the statement would leave two rows with the primary key " + describeKey(keyFields, blocks, position));
    }

    /**
     * The statement decided on a key without seeing its newest record, so it would undo a committed change.
     */
    public static TrinoException hiddenChange(TableSemantics table, List<DataField> keyFields, IntFunction<Block> blocks, int position)
    {
        return new TrinoException(
                TRANSACTION_CONFLICT,
                "Cannot write table %s: another writer changed the key %s, and queries do not show that until a compaction. Nothing was committed; run ALTER TABLE ... EXECUTE compact and then the statement again"
                        .formatted(table.name(), describeKey(keyFields, blocks, position)));
    }

    public static TrinoException keyInTwoPartitions(TableSemantics table, List<DataField> keyFields, IntFunction<Block> blocks, int position)
    {
        return badRow(table, "racing writers left the primary key %s in two partitions; delete its other row first".formatted(describeKey(keyFields, blocks, position)));
    }

    public static TrinoException badRow(TableSemantics table, String reason)
    {
        return new TrinoException(CONSTRAINT_VIOLATION, "Cannot write table %s: %s".formatted(table.name(), reason));
    }

    private static String describeKey(List<DataField> keyFields, IntFunction<Block> blocks, int position)
    {
        return IntStream.range(0, keyFields.size())
                .mapToObj(field -> keyFields.get(field).name() + " = " + keyFields.get(field).storageType().getObjectValue(blocks.apply(field), position))
                .collect(joining(", "));
    }
}
