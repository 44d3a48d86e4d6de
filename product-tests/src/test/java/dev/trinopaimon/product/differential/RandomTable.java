package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.reader.engine.RandomColumn;
import dev.trinopaimon.reader.engine.RandomEngine;
import dev.trinopaimon.reader.engine.RandomTypes;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A random table definition, and random records for it. It follows the table's columns through schema changes.
 */
public final class RandomTable
{
    private static final List<String> ODD_PARTITIONS = ImmutableList.of("", " ", "a b", "A", "x=y/z", "50%", "北京", "[#?]", "null", "a\tb", "..");

    private final Choices choose;
    private final RandomValues values;
    private final RandomFileOptions files;
    private final RandomNames names;
    private final RandomTypes types;
    private final Layout kind;
    private final int keyCount;
    private final Map<String, RandomColumn> columns = new LinkedHashMap<>();
    private final Map<String, List<Object>> written = new HashMap<>();
    private final Map<String, String> options = new LinkedHashMap<>();
    private final List<RowKind> retractions = new ArrayList<>();
    private final Schema schema;
    private final boolean lookups;

    public RandomTable(Choices choose, TableShape shape)
    {
        this(choose, shape, new RandomFileOptions(choose));
    }

    /**
     * An append table whose columns one file format can hold.
     */
    public static RandomTable forFormat(Choices choose, String format)
    {
        return new RandomTable(choose, TableShape.UNAWARE_APPEND, new RandomFileOptions(choose, ImmutableList.of(format)));
    }

    private RandomTable(Choices choose, TableShape shape, RandomFileOptions files)
    {
        this.choose = choose;
        this.kind = shape.layout();
        this.values = new RandomValues(choose.random());
        this.files = files;
        // Postponed records are always kept in Avro files
        this.names = new RandomNames(choose.random(), files.usesAvro() || kind == Layout.POSTPONE_BUCKET);
        this.types = new RandomTypes(choose.random(), files.scalarTypes(), files.opaqueTypes());
        this.keyCount = choose.oneIn(12) ? 1500 : choose.between(3, 120);

        options.put("partition.legacy-name", choose.of("true", "false"));
        List<String> partitionKeys = choose.repeat(kind == Layout.CROSS_PARTITION ? 1 : 0, choose.between(1, 2), this::addPartitionColumn);
        List<String> keys = choose.oneIn(3) ? choose.repeat(2, 3, () -> addKeyColumn((int) Math.sqrt(keyCount) + 1)) : ImmutableList.of(addKeyColumn(keyCount));
        defineBuckets(keys);
        if (hasPrimaryKey()) {
            defineMerging(partitionKeys);
        }
        else {
            choose.repeat(1, 5, () -> plainColumn(names.next(), choose.oneIn(6) ? types.any().notNull() : types.any())).forEach(this::put);
            defineDeletionVectors(choose.oneIn(2));
        }
        if (shape == TableShape.DATA_EVOLUTION) {
            defineDedicatedFiles();
        }
        options.putAll(shape.options());
        options.putAll(files.nextEncoding());
        maybe(6, "data-file.path-directory", "data");
        maybe(4, "index-file-in-data-file-dir", "true");
        maybe(4, "manifest.merge-min-count", "2");
        maybe(4, "manifest.target-file-size", "1 kb");
        maybe(4, "manifest.delete-file-drop-stats", "true");
        maybe(4, "partition.default-name", "none");
        // Cuts even these small buckets by key range
        maybe(2, "source.split.target-size", "1 kb");

        Schema.Builder builder = Schema.newBuilder().partitionKeys(partitionKeys).options(options);
        choose.shuffled(columns.values()).forEach(column -> builder.column(column.name(), column.type()));
        if (hasPrimaryKey()) {
            builder.primaryKey(choose.shuffled(kind == Layout.CROSS_PARTITION ? keys : Stream.concat(keys.stream(), partitionKeys.stream()).toList()));
        }
        this.schema = builder.build();
        this.lookups = hasPrimaryKey() && CoreOptions.fromMap(options).needLookup();
        // A lookup turns a lone retraction into a row after its key went to another partition, and Paimon's next writer fails on the duplicate
        if (lookups && kind == Layout.CROSS_PARTITION && options.get("merge-engine").equals("aggregation") && !options.containsKey("aggregation.remove-record-on-delete")) {
            retractions.clear();
        }
    }

    public Schema schema()
    {
        return schema;
    }

    public Layout kind()
    {
        return kind;
    }

    public RandomFileOptions files()
    {
        return files;
    }

    public RandomNames names()
    {
        return names;
    }

    public RandomTypes types()
    {
        return types;
    }

    public RandomColumn column(String name)
    {
        return columns.get(name);
    }

    public boolean hasUnorderedColumns()
    {
        return columns.values().stream().anyMatch(RandomColumn::unordered);
    }

    /**
     * Makes values equal that differ only in an undefined order. The columns of system tables have none.
     */
    public Object canonical(String column, Object value)
    {
        return columns.containsKey(column) ? columns.get(column).canonical(value) : value;
    }

    /**
     * Values that were written to the column since its last change, overwritten ones included.
     */
    public List<Object> written(String name)
    {
        return written.getOrDefault(name, ImmutableList.of());
    }

    public RandomColumn plainColumn(String name, DataType type)
    {
        return new RandomColumn(name, type, () -> values.next(type), false);
    }

    public void put(RandomColumn column)
    {
        columns.put(column.name(), column);
        written.remove(column.name());
    }

    public List<OracleTable.Change> nextChanges(RowType rowType)
    {
        List<RowKind> kinds = new ArrayList<>(Collections.nCopies(4, RowKind.INSERT));
        kinds.add(RowKind.UPDATE_AFTER);
        if (!choose.oneIn(3)) {
            kinds.addAll(retractions);
        }
        return choose.repeat(1, choose.oneIn(4) ? 3 : 2 * keyCount, () -> new OracleTable.Change(choose.of(kinds), nextRow(rowType)));
    }

    public List<Object> nextRow(RowType rowType)
    {
        return rowType.getFieldNames().stream().map(this::nextValue).toList();
    }

    private Object nextValue(String column)
    {
        Object value = withoutNegativeZeroKeys(columns.get(column).values().get());
        if (lookups && schema.partitionKeys().contains(column)) {
            value = withoutSlashes(value);
        }
        written.computeIfAbsent(column, _ -> new ArrayList<>()).add(value);
        return value;
    }

    /**
     * Trino's test client holds the two zeros equal, and so loses an entry of a map that has both as keys.
     */
    private static Object withoutNegativeZeroKeys(Object value)
    {
        return switch (value) {
            case List<?> list -> list.stream().map(RandomTable::withoutNegativeZeroKeys).toList();
            case Map<?, ?> map -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(key, withoutNegativeZeroKeys(entry)));
                entries.remove(-0.0);
                entries.remove(-0.0f);
                yield entries;
            }
            case null, default -> value;
        };
    }

    /**
     * Paimon puts partition values unescaped into the names of its local lookup files, and then cannot create them.
     */
    private static Object withoutSlashes(Object value)
    {
        return value instanceof String text ? text.replace('/', '|') : value;
    }

    private boolean hasPrimaryKey()
    {
        return kind != Layout.BUCKETED_APPEND && kind != Layout.UNAWARE_APPEND;
    }

    private String addPartitionColumn()
    {
        DataType chosen = choose.oneIn(3) ? DataTypes.STRING() : types.scalar();
        // The legacy folder name of a byte array is its identity hash, so Paimon cannot find its own files again
        DataType type = chosen.is(DataTypeFamily.BINARY_STRING) && options.get("partition.legacy-name").equals("true") ? DataTypes.INT() : chosen;
        boolean nullable = !hasPrimaryKey() || kind == Layout.CROSS_PARTITION;
        List<Object> pool = choose.repeat(2, 3, () -> type.equals(DataTypes.STRING()) && !choose.oneIn(4) ? choose.of(ODD_PARTITIONS) : values.next(type.copy(nullable)));
        return addPooledColumn(type, pool);
    }

    private String addKeyColumn(int distinctValues)
    {
        DataType type = choose.oneIn(2) ? choose.of(ImmutableList.of(DataTypes.INT(), DataTypes.BIGINT(), DataTypes.STRING())) : types.scalar();
        return addPooledColumn(type, choose.repeat(distinctValues, distinctValues, () -> values.next(type.copy(!hasPrimaryKey()))));
    }

    private String addPooledColumn(DataType type, List<Object> pool)
    {
        RandomColumn column = new RandomColumn(names.next(), type, () -> choose.of(pool), false);
        put(column);
        return column.name();
    }

    private void defineBuckets(List<String> keys)
    {
        options.put("bucket", switch (kind) {
            case FIXED_BUCKET, BUCKETED_APPEND -> String.valueOf(choose.between(1, 4));
            case DYNAMIC_BUCKET, CROSS_PARTITION, UNAWARE_APPEND -> "-1";
            case POSTPONE_BUCKET -> "-2";
        });
        if (kind == Layout.BUCKETED_APPEND) {
            // Leaves only full compactions. Paimon's commit conflicts with itself if a background compaction takes up the output of another.
            options.put("compaction.min.file-num", "100000");
        }
        if (kind == Layout.DYNAMIC_BUCKET || kind == Layout.CROSS_PARTITION) {
            options.put("dynamic-bucket.target-row-num", String.valueOf(keyCount / 2 + 1));
        }
        else if (kind != Layout.UNAWARE_APPEND) {
            List<String> bucketKeys = keys;
            if (kind == Layout.BUCKETED_APPEND || choose.oneIn(3)) {
                bucketKeys = choose.some(keys, 2);
                options.put("bucket-key", String.join(",", bucketKeys));
            }
            List<DataType> keyTypes = bucketKeys.stream().map(key -> columns.get(key).type()).toList();
            // Paimon's Hive hash takes no timestamps, and its modulo no nulls
            if (keyTypes.stream().noneMatch(type -> type.is(DataTypeFamily.TIMESTAMP))) {
                maybe(5, "bucket-function.type", "hive");
            }
            if (hasPrimaryKey() && keyTypes.size() == 1 && keyTypes.getFirst().isAnyOf(DataTypeRoot.INTEGER, DataTypeRoot.BIGINT)) {
                maybe(3, "bucket-function.type", "mod");
            }
        }
    }

    private void defineMerging(List<String> partitionKeys)
    {
        MergeEngineType type = choose.of(ImmutableList.of(
                MergeEngineType.DEDUPLICATE,
                MergeEngineType.DEDUPLICATE,
                MergeEngineType.DEDUPLICATE,
                MergeEngineType.FIRST_ROW,
                MergeEngineType.PARTIAL_UPDATE,
                MergeEngineType.PARTIAL_UPDATE,
                MergeEngineType.AGGREGATION,
                MergeEngineType.AGGREGATION));
        RandomEngine engine = new RandomEngine(choose.random(), type, names::next, types::scalar, types::any, false);
        if (type != MergeEngineType.FIRST_ROW && kind != Layout.CROSS_PARTITION && choose.oneIn(3)) {
            engine.addSequenceFields();
        }
        engine.columns().forEach(this::put);
        options.putAll(engine.options());
        if (kind == Layout.CROSS_PARTITION && type == MergeEngineType.DEDUPLICATE) {
            // Paimon's writer could not take a key out of its old partition, and fails on the duplicate later
            options.remove("ignore-delete");
        }
        if (kind == Layout.CROSS_PARTITION && type == MergeEngineType.AGGREGATION && !options.containsKey("aggregation.remove-record-on-delete")) {
            // A retraction would blank the partition columns of a row, which filters on them do not see in Paimon either
            partitionKeys.forEach(column -> options.put("fields.%s.ignore-retract".formatted(column), "true"));
        }
        if (engine.takesRetractions()) {
            retractions.add(RowKind.DELETE);
        }
        if (engine.takesUpdateBefore()) {
            retractions.add(RowKind.UPDATE_BEFORE);
        }

        if (type == MergeEngineType.FIRST_ROW) {
            maybe(2, "changelog-producer", "lookup");
        }
        else if (choose.oneIn(4)) {
            defineDeletionVectors(true);
            maybe(3, "deletion-vectors.merge-on-read", "true");
        }
        else {
            maybe(3, "changelog-producer", choose.of("lookup", "lookup", "input", "full-compaction"));
            maybe(8, "force-lookup", "true");
        }
        maybe(3, "data-file.thin-mode", "true");
        options.put("num-sorted-run.compaction-trigger", String.valueOf(choose.between(2, 6)));
        // Keeps the oldest run out of most compactions, so that several levels fill
        maybe(2, "compaction.max-size-amplification-percent", "100000");
    }

    private void defineDedicatedFiles()
    {
        choose.repeat(0, 2, () -> plainColumn(names.next(), DataTypes.BLOB())).forEach(this::put);
        maybe(2, "blob.target-file-size", "200 b");
        // Vector files take the codec of the others
        if (!files.usesAvro() && columns.values().stream().anyMatch(column -> column.type().is(DataTypeRoot.VECTOR))) {
            maybe(2, "vector.file.format", "parquet");
        }
    }

    private void defineDeletionVectors(boolean enabled)
    {
        if (enabled) {
            options.put("deletion-vectors.enabled", "true");
            options.put("deletion-vectors.bitmap64", choose.of("true", "false"));
        }
    }

    private void maybe(int oneIn, String option, String value)
    {
        if (choose.oneIn(oneIn)) {
            options.put(option, value);
        }
    }
}
