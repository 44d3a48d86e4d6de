package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.reader.scan.ScanTask;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Works out which stored fields a list of column handles needs, and makes the columns from them.
 */
public final class ColumnProjection
{
    static final DataField PATH = DataField.of(-13, "$path", ScalarType.STRING);

    private final TableFiles table;
    private final List<PaimonColumnHandle> columns;
    private final ScanTask task;
    private final List<DataField> fields;
    private final Map<Integer, Integer> channelById = new HashMap<>();

    public ColumnProjection(TableFiles table, List<PaimonColumnHandle> columns, ScanTask task)
    {
        this.table = table;
        this.columns = ImmutableList.copyOf(columns);
        this.task = task;
        ListMultimap<Integer, PaimonColumnHandle> uses = columns.stream()
                .flatMap(column -> column.identifiesRow() ? ((RowDataType) column.type()).fields().stream().map(PaimonColumnHandle::of) : Stream.of(column))
                .filter(column -> column.id() >= 0)
                .collect(ImmutableListMultimap.toImmutableListMultimap(PaimonColumnHandle::id, column -> column));
        this.fields = Multimaps.asMap(uses).values().stream()
                .map(handles -> prune(handles.getFirst().field(), Lists.transform(handles, PaimonColumnHandle::path)))
                .collect(toImmutableList());
        fields.forEach(field -> channelById.put(field.id(), channelById.size()));
    }

    public List<DataField> fields()
    {
        return fields;
    }

    public SourcePage apply(SourcePage stored)
    {
        return new ProjectedPage(stored, columns.size(), channel -> column(columns.get(channel), stored));
    }

    private Block column(PaimonColumnHandle column, SourcePage stored)
    {
        Block block = column.identifiesRow() ? rowId((RowDataType) column.type(), stored) : storedBlock(column.field(), stored);
        DataType type = column.type();
        DataType readType = column.id() < 0 ? type : fields.get(channelById.get(column.id())).type();
        for (int ordinal : column.path()) {
            DataField child = ((RowDataType) type).fields().get(ordinal);
            List<DataField> readFields = ((RowDataType) readType).fields();
            int readOrdinal = Iterables.indexOf(readFields, field -> field.id() == child.id());
            block = RowBlock.getRowFieldsFromBlock(block).get(readOrdinal);
            type = child.type();
            readType = readFields.get(readOrdinal).type();
        }
        return column.identifiesRow() ? block : SqlBlocks.toSql(table.name(), column.name(), type, block);
    }

    private Block rowId(RowDataType type, SourcePage stored)
    {
        return RowBlock.fromFieldBlocks(stored.getPositionCount(), type.fields().stream().map(field -> storedBlock(field, stored)).toArray(Block[]::new));
    }

    private Block storedBlock(DataField field, SourcePage stored)
    {
        if (field.id() >= 0) {
            return stored.getBlock(channelById.get(field.id()));
        }
        return RunLengthEncodedBlock.create(field.storageType(), constant(field).orElse(null), stored.getPositionCount());
    }

    private Optional<Object> constant(DataField field)
    {
        if (field.equals(PaimonColumnHandle.PARTITION)) {
            return Optional.of(wrappedBuffer(task.bucket().partition().serialize()));
        }
        if (field.equals(PaimonColumnHandle.BUCKET)) {
            return Optional.of((long) task.bucket().bucket());
        }
        if (field.equals(PaimonColumnHandle.FILE_NAME)) {
            return task.home().map(file -> utf8Slice(file.fileName()));
        }
        return field.equals(PATH) ? task.home().map(file -> utf8Slice(path(file))) : Optional.empty();
    }

    /**
     * Partition directories spell out values that a mask or a denied column may hide, and a scan cannot ask for the user's rules.
     */
    private String path(DataFileMeta file)
    {
        if (table.schema().partitionKeys().isEmpty()) {
            return table.dataPaths().dataFile(task.bucket(), file).toString();
        }
        if (file.externalPath().isPresent()) {
            return "*/" + file.fileName();
        }
        String partitions = "*/".repeat(table.schema().partitionKeys().size());
        return table.dataPaths().dataRoot().appendPath(partitions + table.dataPaths().bucketDirectory(task.bucket()).fileName()).appendPath(file.fileName()).toString();
    }

    private static DataField prune(DataField field, List<List<Integer>> paths)
    {
        if (paths.stream().anyMatch(List::isEmpty)) {
            return field;
        }
        RowDataType row = (RowDataType) field.type();
        Map<Integer, List<List<Integer>>> byOrdinal = new TreeMap<>();
        paths.forEach(path -> byOrdinal.computeIfAbsent(path.getFirst(), _ -> new ArrayList<>()).add(path.subList(1, path.size())));
        List<DataField> children = byOrdinal.entrySet().stream().map(entry -> prune(row.fields().get(entry.getKey()), entry.getValue())).collect(toImmutableList());
        return field.withType(new RowDataType(children, row.nullable()));
    }
}
