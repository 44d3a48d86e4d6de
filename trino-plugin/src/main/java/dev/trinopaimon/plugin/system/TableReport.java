package dev.trinopaimon.plugin.system;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.InMemoryRecordSet;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A system table {@code "t$name"} that exists for every table {@code t}. To add one, implement this and pass it to {@link
 * SystemModule#bindReport}.
 */
public interface TableReport
{
    /**
     * @param values those of {@link InMemoryRecordSet}, with null for NULL; each may be computed when it is asked for
     * @param partition that the row is about
     */
    record Row(List<Object> values, Optional<BinaryRow> partition) {}

    /**
     * The part after the dollar sign, in lower case.
     */
    String name();

    List<ColumnMetadata> columns();

    /**
     * Whether the report of a partitioned table ends with the column {@code partition_values}.
     */
    boolean showsPartitionValues();

    /**
     * The table's columns whose values the report gives away. A user must be allowed to read them, unmasked and unfiltered.
     */
    List<DataField> revealedColumns(Table table);

    /**
     * Runs on the coordinator, and is consumed lazily.
     *
     * @param snapshot the one that the session reads, for a report on a snapshot's files
     */
    Iterator<Row> rows(Table table, Supplier<Optional<Snapshot>> snapshot);
}
