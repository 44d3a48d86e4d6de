package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Reads the live files of a table one by one, without merging.
 */
final class FileRows
{
    static final List<String> FORMATS = ImmutableList.of("parquet", "orc", "avro");

    private final Table table;
    private final List<BucketFiles> buckets;
    private final ReadContext context = new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics());

    FileRows(OracleTable oracleTable)
    {
        this(oracleTable.open());
    }

    FileRows(Table table)
    {
        this.table = table;
        this.buckets = SnapshotFiles.buckets(table, table.snapshots().latest().orElseThrow(), _ -> true);
    }

    static DataFileMeta withSizes(DataFileMeta file, long fileSize, long rowCount)
    {
        return new DataFileMeta(file.fileName(), fileSize, rowCount, file.minKey(), file.maxKey(), file.keyStats(), file.valueStats(), file.minSequenceNumber(), file.maxSequenceNumber(), file.schemaId(), file.level(), file.extraFiles(), file.creationTime(), file.deleteRowCount(), file.embeddedIndex(), file.fileSource(), file.valueStatsColumns(), file.externalPath(), file.firstRowId(), file.writeColumns());
    }

    Table table()
    {
        return table;
    }

    ReadContext context()
    {
        return context;
    }

    BucketId onlyBucket()
    {
        return getOnlyElement(buckets).bucket();
    }

    List<LiveFile> files()
    {
        return buckets.stream().flatMap(bucket -> bucket.files().stream()).toList();
    }

    DataField field(String name)
    {
        return table.schema().findField(name).orElseThrow();
    }

    List<String> text()
    {
        return text(table.schema().fields());
    }

    List<String> text(List<DataField> fields)
    {
        return TextRows.of(rows(fields, TupleDomain.all()));
    }

    List<List<Object>> rows(List<DataField> fields, TupleDomain<Integer> filter)
    {
        List<List<Object>> rows = new ArrayList<>();
        for (BucketFiles bucket : buckets) {
            for (LiveFile file : bucket.files()) {
                rows.addAll(rows(bucket.bucket(), file, FileRead.wholeFile(file.meta(), fields, filter)));
            }
        }
        return rows;
    }

    List<List<Object>> rows(BucketId bucket, LiveFile file, FileRead read)
    {
        List<List<Object>> rows = new ArrayList<>();
        try (PageReader reader = open(bucket, file, read)) {
            for (Optional<SourcePage> page = reader.nextPage(); page.isPresent(); page = reader.nextPage()) {
                rows.addAll(BlockValues.toRows(StorageTypes.of(read.fields()), page.orElseThrow().getPage()));
            }
        }
        assertThat(context.memory().getBytes()).as("memory after close").isZero();
        return rows;
    }

    PageReader open(BucketId bucket, LiveFile file, FileRead read)
    {
        return DataFiles.open(table.files(), bucket, file, read, context);
    }
}
