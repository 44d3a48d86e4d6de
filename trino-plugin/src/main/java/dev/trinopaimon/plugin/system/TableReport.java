package dev.trinopaimon.plugin.system;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.InMemoryRecordSet;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A system table {@code "t$name"} that exists for every table {@code t}. To add one, implement this and pass it to {@link SystemModule#bindReport}.
 */
public interface TableReport
{
    /**
     * The part after the dollar sign, in lower case.
     */
    String name();

    List<ColumnMetadata> columns(Table table);

    /**
     * The table's columns whose values the report gives away. A user must be allowed to read them, unmasked and unfiltered.
     */
    List<DataField> revealedColumns(Table table);

    /**
     * Runs on the coordinator, and is consumed lazily. Values are those of {@link InMemoryRecordSet}, with null for NULL.
     *
     * @param snapshot the one that the session reads, for a report on a snapshot's files
     */
    Iterator<List<Object>> rows(Table table, Supplier<Optional<Snapshot>> snapshot);
}
