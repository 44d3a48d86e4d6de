package dev.trinopaimon.format.store;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.type.DataField;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

/**
 * Converts the key bounds of files between the schema that wrote each file and the table's schema. A manifest holds
 * the former, and everything above {@link ManifestStore} sees the latter.
 * <p>
 * Keys that have no such conversion keep their bytes. Their files normally belong to a table that was since replaced,
 * and can still be listed and deleted. Whoever compares keys calls {@link #checkComparable} first.
 */
public final class StoredKeys
{
    private final TableName table;
    private final TableSchema schema;
    private final LongFunction<TableSchema> schemas;
    private final Map<Long, Optional<Conversion>> conversions = new ConcurrentHashMap<>();

    private record Conversion(RowCodec stored, RowCodec current) {}

    StoredKeys(TableName table, TableSchema schema, LongFunction<TableSchema> schemas)
    {
        this.table = table;
        this.schema = schema;
        this.schemas = schemas;
    }

    /**
     * Refuses a file whose records are sorted by other columns than the table's key, or in another order.
     */
    public void checkComparable(DataFileMeta file)
    {
        if (file.schemaId() == schema.id() || !schema.hasPrimaryKey()) {
            return;
        }
        List<DataField> stored = schemas.apply(file.schemaId()).keyFields();
        if (!isComparable(stored)) {
            throw TableErrors.unsupported(table, "read", ("data file %s has the key %s, which cannot be read as the key %s. "
                    + "Read a snapshot from before that change with FOR VERSION AS OF, and replace the table with its rows")
                    .formatted(file.fileName(), describe(stored), describe(schema.keyFields())));
        }
    }

    /**
     * The file with its bounds as its manifest holds them.
     */
    public DataFileMeta toStored(DataFileMeta file)
    {
        return conversion(file).map(conversion -> convert(file, conversion.current(), conversion.stored())).orElse(file);
    }

    List<ManifestEntry> toCurrent(List<ManifestEntry> entries)
    {
        if (entries.stream().allMatch(entry -> conversion(entry.file()).isEmpty())) {
            return entries;
        }
        return entries.stream()
                .map(entry -> conversion(entry.file()).map(conversion -> entry.withFile(convert(entry.file(), conversion.stored(), conversion.current()))).orElse(entry))
                .collect(toImmutableList());
    }

    private Optional<Conversion> conversion(DataFileMeta file)
    {
        if (file.schemaId() == schema.id() || !schema.hasPrimaryKey()) {
            return Optional.empty();
        }
        return conversions.computeIfAbsent(file.schemaId(), id -> Optional.of(schemas.apply(id).keyFields())
                .filter(stored -> isComparable(stored) && !TypeWidening.isSameEncoding(stored, schema.keyFields()))
                .map(stored -> new Conversion(new RowCodec(stored), new RowCodec(schema.keyFields()))));
    }

    private boolean isComparable(List<DataField> stored)
    {
        List<DataField> current = schema.keyFields();
        return Lists.transform(stored, DataField::id).equals(Lists.transform(current, DataField::id)) && TypeWidening.isWidening(stored, current);
    }

    private static DataFileMeta convert(DataFileMeta file, RowCodec from, RowCodec to)
    {
        return file.withKeys(TypeWidening.convert(file.minKey(), from, to), TypeWidening.convert(file.maxKey(), from, to));
    }

    private static String describe(List<DataField> key)
    {
        return key.stream().map(field -> field.name() + " " + field.type().withNullable(true)).collect(joining(", ", "(", ")"));
    }
}
