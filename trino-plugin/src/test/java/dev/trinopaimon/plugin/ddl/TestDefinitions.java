package dev.trinopaimon.plugin.ddl;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.RowDataType;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds the connector's verdict on table definitions to Paimon's own.
 */
final class TestDefinitions
{
    private static final List<DataField> FIELDS = fields("k INT NOT NULL", "j BIGINT NOT NULL", "p STRING", "v BIGINT", "w BIGINT", "s STRING", "t TIMESTAMP(3)", "a INT ARRAY");
    private static final List<List<String>> PRIMARY_KEYS = ImmutableList.of(List.of(), List.of(), List.of("k"), List.of("k", "j"), List.of("k", "p"), List.of("k", "p"), List.of("p"), List.of("a"));
    private static final List<List<String>> PARTITION_KEYS = ImmutableList.of(List.of(), List.of(), List.of(), List.of("p"), List.of("p"), List.of("a"));
    private static final List<String> OPTIONS = Splitter.on('\n').omitEmptyStrings().splitToList(
            """
            bucket=2
            bucket=4
            bucket=-1
            bucket=-2
            bucket=0
            bucket-key=k
            bucket-key=k,j
            bucket-key=p
            bucket-key=v
            bucket-key=a
            bucket-key=missing
            merge-engine=first-row
            merge-engine=partial-update
            merge-engine=partial-update
            merge-engine=aggregation
            changelog-producer=input
            changelog-producer=lookup
            changelog-producer=full-compaction
            deletion-vectors.enabled=true
            full-compaction.delta-commits=2
            streaming-read-overwrite=true
            sequence.field=v
            sequence.field=v,w
            sequence.field=v,v
            sequence.field=missing
            sequence.snapshot-ordering=true
            write-only=true
            fields.v.aggregate-function=sum
            fields.missing.aggregate-function=sum
            fields.w.sequence-group=v
            fields.t.sequence-group=v,s
            fields.k.sequence-group=s
            partial-update.remove-record-on-delete=true
            partial-update.remove-record-on-sequence-group=w
            ignore-delete=true
            rowkind.field=s
            rowkind.field=missing
            record-level.time-field=t
            record-level.time-field=s
            snapshot.num-retained.min=3
            snapshot.num-retained.max=5
            changelog.num-retained.min=7
            changelog.num-retained.max=2
            row-tracking.enabled=true
            data-evolution.enabled=true
            clustering.incremental=true
            bucket-append-ordered=false
            manifest-sort.enabled=true
            table-read.sequence-number.enabled=true
            file-index.bloom-filter.columns=v
            file-index.bloom-filter.columns=missing
            file-index.bloom-filter.v.fpp=0.1
            file.format=orc
            file.format=avro
            """);

    @TempDir
    private Path directory;

    @Test
    void testCombinationsOfKeysAndOptions()
    {
        Random random = new Random(1);
        List<String> disagreements = new ArrayList<>();
        int accepted = 0;
        for (int round = 0; round < 4000; round++) {
            Map<String, String> options = new TreeMap<>();
            for (int count = random.nextInt(5); count > 0; count--) {
                List<String> option = Splitter.on('=').splitToList(pick(random, OPTIONS));
                options.put(option.getFirst(), option.getLast());
            }
            TableSchema schema = schema(FIELDS, pick(random, PRIMARY_KEYS), pick(random, PARTITION_KEYS), options);
            disagreement(schema).ifPresent(disagreements::add);
            accepted += ourRefusal(schema).isEmpty() ? 1 : 0;
        }
        assertThat(disagreements).isEmpty();
        assertThat(accepted).isBetween(500, 3500);
    }

    @Test
    void testTypesInFormatsAndIndexes()
    {
        List<DataType> types = new ArrayList<>();
        Splitter.on(';').trimResults().split("BOOLEAN; TINYINT; SMALLINT; INT; BIGINT; FLOAT; DOUBLE; DECIMAL(18, 2); DECIMAL(19, 2); CHAR(2); STRING; BYTES; DATE; TIME(3); TIME(4); TIMESTAMP(6); TIMESTAMP(7); TIMESTAMP_LTZ(6); TIMESTAMP_LTZ(9); TIMESTAMP(9) ARRAY")
                .forEach(type -> types.add(type(type)));
        types.add(new MapDataType(type("INT"), type("STRING"), true));
        types.add(new MapDataType(type("STRING"), type("INT"), true));
        types.add(new RowDataType(ImmutableList.of(DataField.of(9, "x", type("TIME(6)"))), true));

        List<Map<String, String>> optionSets = new ArrayList<>();
        Stream.of("parquet", "orc", "avro").forEach(format -> optionSets.add(Map.of("file.format", format)));
        for (String index : List.of("bloom-filter", "bitmap", "bsi", "range-bitmap", "unknown")) {
            optionSets.add(Map.of("file-index.%s.columns".formatted(index), "c"));
            optionSets.add(Map.of("file-index.%s.columns".formatted(index), "c[key]"));
        }
        assertThat(types.stream().flatMap(type -> optionSets.stream().flatMap(options -> disagreement(schema(List.of(DataField.of(0, "c", type)), List.of(), List.of(), options)).stream()))).isEmpty();
    }

    @Test
    void testColumnNamesThatPaimonCanWrite()
    {
        List<String> names = List.of("rowkind", "_LEVEL", "_ROW_ID", "_KEY_x", "_VALUE_KIND", "_SEQUENCE_NUMBER", "_level", "a b", "a.b", "a,b", "a-b", "1a", "_a1", "名前", "a`b", "a$");
        PaimonOracle oracle = new PaimonOracle(directory);
        for (String format : List.of("parquet", "orc", "avro")) {
            for (String name : names) {
                Optional<String> paimonFailure = failureOf(() -> oracle
                        .createTable(format + names.indexOf(name), org.apache.paimon.schema.Schema.newBuilder().column(name, DataTypes.INT()), "file.format=" + format)
                        .insertAll(List.of(List.of(1)))
                        .read());
                Optional<String> refusal = ourRefusal(schema(List.of(DataField.of(0, name, type("INT"))), List.of(), List.of(), Map.of("file.format", format)));
                assertThat(refusal.isPresent()).as("%s in %s: ours %s, Paimon's %s", name, format, refusal, paimonFailure).isEqualTo(paimonFailure.isPresent());
            }
        }
    }

    /**
     * The connector may refuse more than Paimon here. What it stores must open, and Paimon must understand the value of each property.
     */
    @Test
    void testEveryOptionOfPaimon()
    {
        Set<String> failures = new TreeSet<>();
        for (ConfigOption<?> option : org.apache.paimon.CoreOptions.getOptions()) {
            List<String> values = new ArrayList<>(List.of("bogus", "-1", "0", "2", "TRUE", "1 h", "1 mb", "1.5GB", "1.5h", " 2 "));
            if (option.defaultValue() instanceof Enum<?> constant) {
                Stream.of(constant.getDeclaringClass().getEnumConstants()).forEach(value -> values.addAll(List.of(value.name(), value.toString())));
            }
            for (String value : values) {
                Map<String, String> options = TableProperties.apply(Map.of("extra_properties", Optional.of(Map.of(option.key(), value))), Map.of(), FIELDS);
                for (List<String> primaryKeys : List.of(List.<String>of(), List.of("k"))) {
                    TableSchema schema = schema(FIELDS, primaryKeys, List.of(), options);
                    Optional<String> refusal = ourRefusal(schema);
                    if (refusal.isEmpty()) {
                        paimonRefusal(schema)
                                .or(() -> parseFailure(option, options))
                                .ifPresent(reason -> failures.add("%s: %s".formatted(options, reason)));
                    }
                    else if (!refusal.orElseThrow().contains(option.key())) {
                        failures.add("%s is not named in: %s".formatted(option.key(), refusal.orElseThrow()));
                    }
                }
            }
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void testValuesWithWhichPaimonOpensATableButCannotUseIt()
    {
        ImmutableMap.of(
                "manifest.full-compaction-threshold-size", "0",
                "sequence.field", "",
                "changelog-producer.row-deduplicate-ignore-fields", "v,,w",
                "record-level.expire-time", "1 d",
                "stream-scan-mode", "compact-bucket-table",
                "commit.last-safe-snapshot", "-1").forEach((key, value) ->
                assertThat(ourRefusal(schema(FIELDS, List.of("k"), List.of(), Map.of(key, value)))).get().asString().contains(key));
    }

    private Optional<String> disagreement(TableSchema schema)
    {
        Optional<String> ours = ourRefusal(schema);
        Optional<String> paimons = paimonRefusal(schema);
        if (ours.isPresent() == paimons.isPresent()) {
            return Optional.empty();
        }
        return Optional.of("%n%s key %s partition %s %s: ours %s, Paimon's %s".formatted(schema.fields().getFirst(), schema.primaryKeys(), schema.partitionKeys(), schema.options(), ours, paimons));
    }

    private Optional<String> ourRefusal(TableSchema schema)
    {
        Location location = Location.of("file://" + directory);
        TableEnvironment environment = new TableEnvironment(new LocalStorage(List.of(location), UnaryOperator.identity()), new ManifestCache(0), ZoneOffset.UTC);
        try {
            Definitions.checkNew(new Table(environment, new TableName("s", "t"), new TablePaths(location, TableName.MAIN_BRANCH), schema));
            return Optional.empty();
        }
        catch (TrinoException e) {
            return Optional.of(e.getMessage());
        }
    }

    private Optional<String> paimonRefusal(TableSchema schema)
    {
        return failureOf(() -> {
            org.apache.paimon.schema.TableSchema parsed = org.apache.paimon.schema.TableSchema.fromJson(SchemaJson.write(schema));
            SchemaValidation.validateTableSchema(parsed);
            FileStoreTableFactory.create(LocalFileIO.create(), new org.apache.paimon.fs.Path(directory.toString()), parsed).store();
        });
    }

    private static Optional<String> parseFailure(ConfigOption<?> option, Map<String, String> options)
    {
        // Paimon declares this one as an integer, but only ever hands it to Parquet, which takes a boolean
        return option.key().equals("parquet.enable.dictionary") ? Optional.empty() : failureOf(() -> Options.fromMap(options).get(option));
    }

    private static Optional<String> failureOf(Runnable action)
    {
        try {
            action.run();
            return Optional.empty();
        }
        catch (RuntimeException e) {
            return Optional.of(Ascii.truncate(Throwables.getRootCause(e).toString(), 200, "..."));
        }
    }

    private static TableSchema schema(List<DataField> fields, List<String> primaryKeys, List<String> partitionKeys, Map<String, String> options)
    {
        return new TableSchema(TableSchema.CURRENT_VERSION, 0, fields, 20, partitionKeys, primaryKeys, options, Optional.empty(), 0);
    }

    private static List<DataField> fields(String... columns)
    {
        return new FieldIds(-1).assign(Stream.of(columns).map(column -> DataField.of(0, column.substring(0, 1), type(column.substring(2)))).toList());
    }

    private static DataType type(String text)
    {
        return DataType.fromJson('"' + text + '"');
    }

    private static <T> T pick(Random random, List<T> values)
    {
        return values.get(random.nextInt(values.size()));
    }

    @Test
    void testEveryCoreOptionHasAProperty()
    {
        // No property can have a placeholder
        List<String> wanted = org.apache.paimon.CoreOptions.getOptions().stream()
                .map(option -> OptionTable.propertyName(option.key()))
                .filter(name -> name.matches("[a-z0-9_]+") && !name.equals("path") && !name.equals("partition"))
                .toList();
        assertThat(Lists.transform(TableProperties.ALL, PropertyMetadata::getName)).doesNotHaveDuplicates().containsAll(wanted);

        Map<String, Optional<Object>> properties = ImmutableMap.of("tag_automatic_creation", Optional.of("PROCESS_TIME"), "scan_max_splits_per_task", Optional.of("3"));
        org.apache.paimon.CoreOptions options = new org.apache.paimon.CoreOptions(TableProperties.apply(properties, ImmutableMap.of(), FIELDS));
        assertThat(options.tagCreationMode()).isEqualTo(org.apache.paimon.CoreOptions.TagCreationMode.PROCESS_TIME);
        assertThat(options.scanSplitMaxPerTask()).isEqualTo(3);
    }
}
