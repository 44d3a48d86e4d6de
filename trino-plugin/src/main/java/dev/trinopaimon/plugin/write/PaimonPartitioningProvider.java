package dev.trinopaimon.plugin.write;

import com.google.inject.Inject;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.scan.TableBucketing;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.route.RowRouter;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

import static java.util.Objects.requireNonNull;

public final class PaimonPartitioningProvider
        implements ConnectorNodePartitioningProvider
{
    private final WriteContexts contexts;

    @Inject
    PaimonPartitioningProvider(WriteContexts contexts)
    {
        this.contexts = requireNonNull(contexts, "contexts is null");
    }

    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle)
    {
        return handle instanceof TableBucketing bucketing ? Optional.of(bucketing.nodeMap()) : Optional.empty();
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, int bucketCount)
    {
        return TableBucketing::bucketOf;
    }

    @Override
    public BucketFunction getBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, List<Type> channelTypes, int bucketCount)
    {
        if (handle instanceof TableBucketing bucketing) {
            return bucketing.bucketFunction();
        }
        WritePartitioning partitioning = (WritePartitioning) handle;
        WriteContext context = contexts.open(session, partitioning.target());
        TableSemantics table = context.table().semantics();
        if (table.layout().movesKeys()) {
            return (_, _) -> 0;
        }
        if (!partitioning.byRowId()) {
            List<DataField> fields = RoutingColumns.of(table);
            return new SlotFunction(bucketCount, context.base(), () -> slotsOfColumns(context, fields).compose(page -> RoutingColumns.toStorage(table, fields, page)));
        }
        return new SlotFunction(bucketCount, context.base(), () -> {
            Function<Page, IntUnaryOperator> slots = switch (table.structure()) {
                case LSM_TREE -> slotsOfColumns(context, RoutingColumns.rowId(table));
                case APPENDED_FILES, COLUMN_FILES -> slotsOfFiles(table);
            };
            return slots.compose(page -> RoutingColumns.fieldsOf(page.getBlock(0)));
        });
    }

    private static Function<Page, IntUnaryOperator> slotsOfColumns(WriteContext context, List<DataField> fields)
    {
        RowRouter router = new RowRouter(context.base(), context.lanes());
        int[] partitionChannels = Pages.channels(fields, context.table().schema().partitionFields());
        int[] keyChannels = Pages.channels(fields, RowRouter.keyFields(context.table().semantics()));
        return page -> {
            Page partitionColumns = page.getColumns(partitionChannels);
            Page keys = page.getColumns(keyChannels);
            return position -> router.slot(partitionColumns, keys, position);
        };
    }

    /**
     * Files are rewritten independently of each other, but the vectors of a bucket have one writer.
     */
    private static Function<Page, IntUnaryOperator> slotsOfFiles(TableSemantics table)
    {
        boolean byFile = !table.layout().hasBuckets() && !table.hasDeletionVectors();
        Map<Slice, Integer> firstSlots = new HashMap<>();
        return rowIds -> position -> {
            if (byFile) {
                return VarcharType.VARCHAR.getSlice(rowIds.getBlock(2), position).hashCode();
            }
            Slice partition = VarbinaryType.VARBINARY.getSlice(rowIds.getBlock(0), position);
            if (!firstSlots.containsKey(partition)) {
                firstSlots.put(partition.copy(), RowRouter.firstSlot(BinaryRow.deserialize(partition.getBytes())));
            }
            return firstSlots.get(partition) + IntegerType.INTEGER.getInt(rowIds.getBlock(1), position);
        };
    }
}
