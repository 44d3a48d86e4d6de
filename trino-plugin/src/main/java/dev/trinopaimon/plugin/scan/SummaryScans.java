package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.TableSummary;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSplit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.ToIntFunction;

import static io.airlift.slice.SizeOf.instanceSize;

/**
 * The split and the page of a scan that gives a {@link Selection.Summary}.
 */
public final class SummaryScans
{
    private SummaryScans() {}

    /**
     * The only split. The worker that gets it finds the files by itself.
     */
    public record SummarySplit()
            implements ConnectorSplit
    {
        @Override
        public long getRetainedSizeInBytes()
        {
            return instanceSize(SummarySplit.class);
        }
    }

    public static PageReader open(Table table, PaimonTableHandle handle, Selection.Summary wanted, List<PaimonColumnHandle> columns, Executor executor, ReadContext context)
    {
        ScanFilter filter = new ScanFilter(PartitionFilter.of(table.semantics(), handle), SqlDomains.toStorage(handle.partitionFilter()));
        TableSummary summary = new TableSummary(table, handle.snapshot(), filter, executor, context);
        ToIntFunction<PaimonColumnHandle> partitionColumn = column -> table.schema().partitionKeys().indexOf(column.name());
        Map<PaimonColumnHandle, List<Optional<Object>>> values = new HashMap<>();
        int rowCount = 1;
        if (!wanted.distinct().isEmpty()) {
            List<BinaryRow> partitions = summary.distinctPartitions(Lists.transform(wanted.distinct(), partitionColumn::applyAsInt));
            wanted.distinct().forEach(column -> values.put(column, Lists.transform(partitions, partition -> table.semantics().partitionCodec().value(partition, partitionColumn.applyAsInt(column)))));
            rowCount = partitions.size();
        }
        for (Selection.Extreme extreme : wanted.extremes()) {
            int column = partitionColumn.applyAsInt(extreme.of());
            values.put(extreme.result(), ImmutableList.of(column < 0 ? summary.extremeKey(extreme.greatest()) : summary.extremePartitionValue(column, extreme.greatest())));
        }
        Block[] blocks = columns.stream().map(column -> toBlock(table.name(), column, values.get(column))).toArray(Block[]::new);
        return rowCount == 0 ? PageReader.ofRowCount(0) : Pages.split(new Page(rowCount, blocks));
    }

    private static Block toBlock(TableName table, PaimonColumnHandle column, List<Optional<Object>> values)
    {
        return SqlBlocks.toSql(table, column.name(), column.type(), Blocks.ofNativeValues(column.field().storageType(), values));
    }
}
