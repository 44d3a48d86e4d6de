package dev.trinopaimon.product.releases;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;

import java.util.stream.Stream;

/**
 * Small tables that only one release writes in this way. It runs with that release on the class path.
 */
record ReleaseQuirks(Catalog catalog, String database)
{
    void write(String release)
            throws Exception
    {
        if (release.startsWith("0.5")) {
            Timestamp moment = Timestamp.fromEpochMillis(1_700_000_000_123L, 456_000);
            create("timestamps", Schema.newBuilder().column("millis", DataTypes.TIMESTAMP(3)).column("micros", DataTypes.TIMESTAMP(6)).option("file.format", "parquet").option("bucket", "-1"));
            commit("timestamps", GenericRow.of(Timestamp.fromEpochMillis(moment.getMillisecond()), moment));

            create("counted_rows", integers("a", "b").option("write-mode", "change-log"));
            commit("counted_rows", GenericRow.of(1, 1), GenericRow.of(1, 1), GenericRow.of(2, 2));
            commit("counted_rows", GenericRow.ofKind(RowKind.DELETE, 2, 2));

            create("widened_key", integers("k", "v").primaryKey("k"));
            commit("widened_key", GenericRow.of(-5, 1), GenericRow.of(-1, 1));
            catalog.alterTable(Identifier.create(database, "widened_key"), ImmutableList.of(SchemaChange.updateColumnType("k", DataTypes.BIGINT().notNull())), false);
        }
        if (release.startsWith("0.8")) {
            create("null_key_copy", integers("k", "v", "g").primaryKey("k")
                    .options(ImmutableMap.of("bucket", "1", "merge-engine", "partial-update", "fields.g.sequence-group", "v", "write-only", "true")));
            commit("null_key_copy", GenericRow.of(1, 1, 1), GenericRow.of(2, 1, 1), GenericRow.of(3, 1, 1));
            commit("null_key_copy", GenericRow.of(1, 2, 2), GenericRow.ofKind(RowKind.DELETE, 2, 1, 2), GenericRow.ofKind(RowKind.DELETE, 2, 1, 3), GenericRow.of(3, 2, 2));
        }
    }

    private static Schema.Builder integers(String... columns)
    {
        Schema.Builder schema = Schema.newBuilder();
        Stream.of(columns).forEach(column -> schema.column(column, DataTypes.INT()));
        return schema;
    }

    private void create(String name, Schema.Builder schema)
            throws Exception
    {
        catalog.createTable(Identifier.create(database, name), schema.build(), false);
    }

    private void commit(String name, GenericRow... rows)
            throws Exception
    {
        BatchWriteBuilder builder = catalog.getTable(Identifier.create(database, name)).newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            for (GenericRow row : rows) {
                write.write(row);
            }
            commit.commit(write.prepareCommit());
        }
    }
}
