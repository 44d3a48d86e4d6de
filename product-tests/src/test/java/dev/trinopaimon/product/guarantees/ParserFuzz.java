package dev.trinopaimon.product.guarantees;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.blob.BlobIndex;
import dev.trinopaimon.files.blocks.Variants;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.filesystem.Location;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Feeds mutations of valid input to the parsers that this project wrote. Each must accept or refuse it, within bounded memory.
 */
final class ParserFuzz
{
    private static final List<String> TOKENS = ImmutableList.of(
            "0",
            "-1",
            "38",
            "2147483647",
            "2147483648",
            "9223372036854775807",
            "99999999999999999999",
            "1e999",
            "NaN",
            "(",
            ")",
            ",",
            ":",
            ";",
            ".",
            "[",
            "]",
            "{",
            "}",
            "\"",
            "'",
            "$",
            "\\",
            "\0",
            " ",
            "ü",
            "💥",
            "null",
            "true",
            " ARRAY",
            " MULTISET",
            " NOT NULL",
            "DECIMAL(",
            "ROW",
            "MAP",
            "tb",
            "d",
            "truncate(",
            "k",
            "v");
    private static final List<String> VALUES = ImmutableList.of("", "1", "true", "256 mb", "1 h", "k", "k,v", "0:avro,1:orc", "truncate(16)", "partial-update", "$k-$v", "yyyyMMdd");
    private static final List<String> PATTERNED_OPTIONS = ImmutableList.of("fields.v.aggregate-function", "fields.v.sequence-group", "fields.v.stats-mode", "file-index.bitmap.columns", "file-index.bloom-filter.columns");

    private final Random random;
    private final Tally tally;
    private final OracleTable oracle;
    private final Table table;
    private final ManifestEntry entry;

    ParserFuzz(Random random, Tally tally)
    {
        this.random = random;
        this.tally = tally;
        org.apache.paimon.schema.Schema.Builder schema = org.apache.paimon.schema.Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("v", DataTypes.STRING())
                .column("n", DataTypes.ARRAY(DataTypes.ROW(DataTypes.FIELD(0, "m", DataTypes.MAP(DataTypes.STRING().notNull(), DataTypes.DECIMAL(20, 2))))));
        this.oracle = Sql.oracle()
                .createTable(SharedCluster.uniqueName("fuzz"), schema, "file-index.bitmap.columns=k,v", "file-index.range-bitmap.columns=k,v", "file-index.bsi.columns=k", "file-index.bloom-filter.columns=v", "file-index.bloom-filter.v.items=20", "file-index.in-manifest-threshold=1 mb")
                .insertAll(IntStream.range(0, 12).mapToObj(key -> row(key % 5, key == 0 ? null : "v" + key % 7, null)).toList());
        this.table = oracle.open();
        this.entry = getOnlyElement(SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true));
    }

    void run(int cases)
            throws IOException
    {
        binaryRows(cases);
        schemas(cases);
        options(cases);
        deletionVectors(cases, false);
        deletionVectors(cases, true);
        fileIndexes(cases);
        variants(cases);
        blobIndexes(cases / 2);
    }

    private void binaryRows(int cases)
    {
        List<DataField> fields = new ArrayList<>();
        RandomValues.SCALAR_TYPES.forEach(type -> fields.add(DataField.of(fields.size(), "c" + fields.size(), DataType.fromJson('"' + type.toString() + '"'))));
        RowCodec codec = new RowCodec(fields);
        RandomValues values = new RandomValues(random);
        byte[] valid = codec.newEncoder().encode(PendingWrite.page(fields, ImmutableList.of(RandomValues.SCALAR_TYPES.stream().map(values::nextNonNull).toList())), 0).serialize();
        fuzz("binary rows", cases, IllegalArgumentException.class, () -> mutate(valid), bytes -> codec.values(BinaryRow.deserialize(bytes)));
    }

    private void schemas(int cases)
    {
        fuzz("type strings", cases, IllegalArgumentException.class, () -> mutate(pick(RandomValues.SCALAR_TYPES).toString()), text -> DataType.fromJson(TextNode.valueOf(text).toString()).toJson());
        String schema = Json.parse(SchemaJson.write(table.schema())).toString();
        fuzz("schemas", cases, IllegalArgumentException.class, () -> mutate(schema), SchemaJson::read);
        String snapshot = Json.parse(SnapshotJson.write(table.snapshots().latest().orElseThrow())).toString();
        fuzz("snapshots", cases, IllegalArgumentException.class, () -> mutate(snapshot), SnapshotJson::read);
    }

    private void options(int cases)
    {
        List<String> keys = Stream.concat(OptionTable.ALL.stream().map(TableOption::key), PATTERNED_OPTIONS.stream()).toList();
        TableSchema schema = table.schema();
        fuzz("options", cases, TrinoException.class, () -> ImmutableMap.of(pick(keys), random.nextBoolean() ? pick(VALUES) : mutate(pick(VALUES))), options -> {
            List<String> primaryKey = random.nextBoolean() ? ImmutableList.of("k") : ImmutableList.of();
            Table changed = table.withSchema(new TableSchema(schema.version(), 0, schema.fields(), schema.highestFieldId(), ImmutableList.of(), primaryKey, options, Optional.empty(), 0));
            dev.trinopaimon.format.schema.rules.SchemaRules.problems(changed.schema());
            OptionTable.ALL.forEach(changed.options()::find);
            changed.files().dataPaths();
            WriteSupport.checkWritable(changed);
        });
    }

    private void deletionVectors(int cases, boolean wide)
            throws IOException
    {
        DeletionVector vector = new DeletionVector();
        IntStream.concat(IntStream.range(70_000, 70_100), random.ints(10, 0, 1 << 20)).forEach(vector::delete);
        Table source = oracle.alter(SchemaChange.setOption("deletion-vectors.bitmap64", String.valueOf(wide))).open();
        IndexFileMeta file = DeletionVectorFiles.write(source.files(), entry.bucket(), ImmutableMap.of("data", vector));
        Path path = oracle.directory().resolve("index").resolve(file.fileName());
        byte[] valid = Files.readAllBytes(path);
        DeletionVectorMeta stored = getOnlyElement(file.deletionVectors());
        DeletionFile deletions = new DeletionFile("file://" + path, valid.length, new DeletionVectorMeta("data", stored.offset(), stored.length(), OptionalLong.empty()));
        fuzz("deletion vectors", cases / 2, TrinoException.class, () -> Arrays.copyOf(mutate(valid), valid.length), bytes -> {
            // With a right checksum, the damage reaches the bitmap's decoder
            CRC32 checksum = new CRC32();
            checksum.update(bytes, 1 + Integer.BYTES, bytes.length - 1 - 2 * Integer.BYTES);
            ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, (int) checksum.getValue());
            try {
                Files.write(path, bytes, StandardOpenOption.WRITE);
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            DeletionVectorFiles.read(table.location(), deletions).deleteAll(vector);
        });
    }

    private void fileIndexes(int cases)
    {
        byte[] valid = entry.file().embeddedIndex().orElseThrow().toArray();
        TupleDomain<Integer> filter = TupleDomain.withColumnDomains(ImmutableMap.of(0, Domain.singleValue(INTEGER, 4L), 1, Domain.singleValue(VARCHAR, utf8Slice("v4"))));
        fuzz("file indexes", cases, TrinoException.class, () -> mutate(valid), bytes -> FileIndexFilter.mayMatchEmbedded(table.files(), entry.bucket(), Forgery.withIndex(entry.file(), bytes), filter));
    }

    private void variants(int cases)
    {
        GenericVariant valid = GenericVariant.fromJson("{\"a\": [1, 2.5, {\"b\": null}, \"%s\"], \"c\": {\"a\": true}}".formatted("x".repeat(70)));
        fuzz("variants", cases, RuntimeException.class, () -> mutate(valid.value()), bytes -> Variants.checkWellFormed(Variant.from(Metadata.from(wrappedBuffer(valid.metadata())), wrappedBuffer(bytes))));
    }

    private void blobIndexes(int cases)
            throws IOException
    {
        OracleTable blobs = Sql.create("(k integer, b varbinary) WITH (blob_field = 'b', row_tracking_enabled = 'true', data_evolution_enabled = 'true')");
        Sql.execute("INSERT INTO %s VALUES (1, x'01'), (2, NULL), (3, x'')".formatted(blobs.name()));
        Path path = getOnlyElement(Sets.filter(DirectoryImage.of(blobs.directory()).files().keySet(), file -> file.toString().endsWith(".blob")));
        byte[] valid = Files.readAllBytes(path);
        TableLocation location = blobs.open().location();
        fuzz("blob indexes", cases, RuntimeException.class, () -> Arrays.copyOf(mutate(valid), valid.length), bytes -> {
            try {
                Files.write(path, bytes);
                BlobIndex index = new BlobIndex(new FileInput(location, Location.of("file://" + path), valid.length, new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics())), 3);
                IntStream.range(0, 3).mapToObj(index::descriptor).flatMap(Optional::stream).forEach(blob -> assertThat(blob.offset() + blob.length()).isBetween(0L, (long) bytes.length));
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private <T> void fuzz(String parser, int cases, Class<? extends RuntimeException> refusal, Supplier<T> inputs, Consumer<T> parse)
    {
        int refused = 0;
        for (int index = 0; index < cases; index++) {
            T input = inputs.get();
            try {
                Allocation.bounded(() -> {
                    parse.accept(input);
                    return null;
                });
            }
            catch (RuntimeException | Error e) {
                if (!refusal.isInstance(e)) {
                    throw new AssertionError("%s: %s".formatted(parser, input instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : input), e);
                }
                refused++;
            }
            tally.add("fuzzed " + parser);
        }
        assertThat(refused).as("refused %s", parser).isStrictlyBetween(0, cases);
    }

    private byte[] mutate(byte[] valid)
    {
        byte[] bytes = valid.clone();
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > Integer.BYTES; edits--) {
            int offset = random.nextInt(bytes.length - Integer.BYTES + 1);
            switch (random.nextInt(6)) {
                case 0 -> bytes = Arrays.copyOf(bytes, offset);
                case 1, 2 -> ByteBuffer.wrap(bytes)
                        .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                        .putInt(offset, pick(ImmutableList.of(0, -1, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, random.nextInt(1 << 16))));
                default -> bytes[offset] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
        }
        return bytes;
    }

    private String mutate(String valid)
    {
        StringBuilder text = new StringBuilder(valid);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int start = random.nextInt(text.length() + 1);
            text.replace(start, start + random.nextInt(3), pick(TOKENS).repeat(random.nextInt(50) == 0 ? random.nextInt(10_000) : random.nextInt(2)));
        }
        return text.toString();
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
