package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.reader.file.BlobContents;
import dev.trinopaimon.reader.scan.ChangePlanner;
import dev.trinopaimon.reader.scan.ChangeTask;
import dev.trinopaimon.reader.scan.ScanFilter;
import io.trino.filesystem.Location;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.FixedSplitSource;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The splits and pages of scans that show row kinds.
 */
public final class ChangeScans
{
    public static final PaimonColumnHandle ROW_KIND = PaimonColumnHandle.of(DataField.of(-30, "$row_kind", ScalarType.STRING));
    public static final PaimonColumnHandle CHANGE_TYPE = PaimonColumnHandle.of(DataField.of(-31, "_change_type", ScalarType.STRING));
    public static final PaimonColumnHandle CHANGE_SNAPSHOT_ID = PaimonColumnHandle.of(DataField.of(-32, "_change_snapshot_id", ScalarType.of(ScalarKind.BIGINT)));

    // By the byte that stands for each kind
    private static final Map<PaimonColumnHandle, Block> KIND_NAMES = ImmutableMap.of(
            ROW_KIND, names("+I", "-U", "+U", "-D"),
            CHANGE_TYPE, names("insert", "update_before", "update_after", "delete"));

    private ChangeScans() {}

    public static ConnectorSplitSource splits(Table table, PaimonTableHandle handle, Selection.Changes selection, Executor executor)
    {
        ChangePlanner planner = new ChangePlanner(table, new ScanFilter(PartitionFilter.of(table.semantics(), handle), SqlDomains.toStorage(handle.partitionFilter())), executor);
        Stream<ChangeTask> tasks = handle.snapshot().stream().flatMap(end -> switch (selection) {
            case Selection.AuditLog _ -> planner.auditLog(end);
            case Selection.Delta(long afterId) -> range(table, afterId, end).flatMap(planner::delta);
            case Selection.Changelog(long afterId) -> range(table, afterId, end).flatMap(planner::changelog);
            case Selection.Diff(Optional<Snapshot> start) -> planner.diff(start, end);
        });
        return new FixedSplitSource(tasks.map(ChangeSplit::new).collect(toImmutableList()));
    }

    public static PageReader open(TableFiles table, ChangeTask task, List<PaimonColumnHandle> columns, Predicate<Location> external, ReadContext context)
    {
        List<DataField> fields = columns.stream().filter(column -> column.id() >= 0).map(PaimonColumnHandle::field).distinct().collect(toImmutableList());
        return BlobContents.forQuery(table, task.open(table, fields, context), fields, external, context).map(page -> new ProjectedPage(page, columns.size(), channel -> {
            PaimonColumnHandle column = columns.get(channel);
            if (column.id() >= 0) {
                return SqlBlocks.toSql(table.name(), column.name(), column.type(), page.getBlock(fields.indexOf(column.field())));
            }
            if (column.equals(CHANGE_SNAPSHOT_ID)) {
                return RunLengthEncodedBlock.create(BIGINT, task.snapshotId(), page.getPositionCount());
            }
            if (KIND_NAMES.containsKey(column)) {
                Block kinds = page.getBlock(fields.size());
                int[] ids = IntStream.range(0, kinds.getPositionCount()).map(position -> TINYINT.getByte(kinds, position)).toArray();
                return DictionaryBlock.create(ids.length, KIND_NAMES.get(column), ids);
            }
            return RunLengthEncodedBlock.create(column.sqlType(), null, page.getPositionCount());
        }));
    }

    private static Stream<Snapshot> range(Table table, long afterId, Snapshot end)
    {
        return LongStream.rangeClosed(afterId + 1, end.id()).mapToObj(new SnapshotHistory(table)::byId);
    }

    private static Block names(String... names)
    {
        BlockBuilder block = VARCHAR.createBlockBuilder(null, names.length);
        Stream.of(names).forEach(name -> VARCHAR.writeString(block, name));
        return block.build();
    }
}
