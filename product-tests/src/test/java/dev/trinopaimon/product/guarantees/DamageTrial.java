package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.index.HashIndexFiles;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.reader.scan.RowRequest;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.TableScan;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static dev.trinopaimon.format.testing.TextRows.row;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparingLong;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Damages each file that reading a table needs, in turn.
 */
final class DamageTrial
{
    private static final String OPTIONS = "primary-key=k deletion-vectors.enabled=true file-index.bloom-filter.columns=v file-index.bloom-filter.v.items=20 file-index.in-manifest-threshold=1b";
    private static final int AVRO_SYNC_BYTES = 16;

    enum Writer
    {
        TRINO,
        PAIMON,
    }

    private enum Role
    {
        SCHEMA,
        SNAPSHOT,
        MANIFEST_LIST,
        MANIFEST,
        INDEX_MANIFEST,
        DELETION_VECTORS,
        HASH_INDEX,
        FILE_INDEX,
        PARQUET,
        ORC,
        AVRO,
    }

    private final Writer writer;
    private final Tally tally;
    private final OracleTable table;
    private final Set<Path> files = new TreeSet<>();
    private final List<String> expected;

    DamageTrial(Writer writer, String format, Tally tally)
    {
        this.writer = writer;
        this.tally = tally;
        String options = "%s file.format=%s bucket=%s".formatted(OPTIONS, format, writer == Writer.TRINO ? -1 : 1);
        this.table = Sql.oracle().createTable(SharedCluster.uniqueName("damage"), "k INT, v STRING", (options + " dynamic-bucket.initial-buckets=1").split(" "));
        // So that the first schema is not the only one
        if (writer == Writer.PAIMON) {
            table.alter(SchemaChange.addColumn("n", DataTypes.BIGINT()));
        }
        else {
            Sql.alter(table, "ADD COLUMN n bigint");
        }
        insert(IntStream.range(0, 20).mapToObj(key -> row(key, "value " + key, key * 7919L)).toList());
        insert(ImmutableList.of(row(3, "changed", 0L)));

        this.expected = read(WatchedStorage.open(table, (name, operation) -> {
            if (name.matches("(readAll|newInput|newStream) .*") && !name.endsWith("LATEST")) {
                files.add(Path.of(name.substring(name.indexOf("file://") + "file://".length())));
            }
            return operation.run();
        }));
        assertThat(expected).containsAll(table.read()).contains("3|changed|0").doesNotContain("3|value 3|23757");
        assertThat(files.stream().map(DamageTrial::roleOf).distinct()).hasSize(writer == Writer.TRINO ? 9 : 8);
    }

    void run(Random random, int cutsPerFile, int flipsPerFile)
            throws IOException
    {
        for (Path file : files) {
            Role role = roleOf(file);
            byte[] content = Files.readAllBytes(file);
            Files.delete(file);
            check(file, "missing", "missing", true, true);
            for (int length : cuts(content, role, random, cutsPerFile)) {
                Files.write(file, Arrays.copyOf(content, length));
                // Nothing records the size of an index manifest, and Paimon writes no checksum
                boolean detectable = !(writer == Writer.PAIMON && role == Role.INDEX_MANIFEST && endsWithSyncMarker(content, length));
                check(file, "cut", "cut to " + length, detectable, detectable);
            }
            for (int flip = 0; flip < flipsPerFile; flip++) {
                int bit = random.nextInt(content.length * Byte.SIZE);
                byte[] flipped = content.clone();
                flipped[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
                Files.write(file, flipped);
                check(file, hasChecksum(role) ? "flipped, with a checksum" : "flipped, without a checksum", "bit %s flipped".formatted(bit), hasChecksum(role), false);
            }
            Files.write(file, content);
        }
    }

    /**
     * Random flips seldom meet the few bytes of a page header or a page index that decide which rows are read.
     */
    void flipEveryByteOfADataFile(int bit)
            throws IOException
    {
        Path file = files.stream().filter(path -> roleOf(path) == Role.PARQUET || roleOf(path) == Role.ORC).max(comparingLong(path -> path.toFile().length())).orElseThrow();
        byte[] content = Files.readAllBytes(file);
        for (int offset = 0; offset < content.length; offset++) {
            byte[] flipped = content.clone();
            flipped[offset] ^= (byte) (1 << bit);
            Files.write(file, flipped);
            check(file, "flipped, with a checksum", "bit %s of byte %s flipped".formatted(bit, offset), true, false);
        }
        Files.write(file, content);
    }

    private boolean hasChecksum(Role role)
    {
        return switch (role) {
            case DELETION_VECTORS -> true;
            case MANIFEST_LIST, MANIFEST, INDEX_MANIFEST, PARQUET, ORC, SCHEMA, SNAPSHOT, HASH_INDEX, FILE_INDEX -> writer == Writer.TRINO;
            // Avro's header and the counts of its blocks have no checksum
            case AVRO -> false;
        };
    }

    /**
     * @param detectable whether the rows must be right, or else the error must name this file
     * @param fatal whether there must be an error
     */
    private void check(Path file, String kind, String damage, boolean detectable, boolean fatal)
    {
        String description = "%s by %s, %s".formatted(file, writer, damage);
        String outcome;
        try {
            boolean same = Allocation.bounded(() -> read(table.open())).equals(expected);
            assertThat(!fatal && (same || !detectable)).as("read without an error").isTrue();
            outcome = same ? "same rows" : "other rows";
        }
        catch (TrinoException e) {
            assertThat(e).as(description).hasMessageContaining("test." + table.name());
            assertThat(e.getErrorCode().getType()).as("%s: %s", description, e).isNotEqualTo(ErrorType.INTERNAL_ERROR);
            if (detectable) {
                assertThat(e).as(description).hasMessageContaining(file.getFileName().toString());
            }
            outcome = "error";
        }
        catch (RuntimeException | AssertionError e) {
            throw new AssertionError(description, e);
        }
        tally.add("files by %s, %s: %s".formatted(writer, kind, outcome.equals("other rows") ? outcome + " from " + roleOf(file) : outcome));
    }

    private void insert(List<List<Object>> rows)
    {
        if (writer == Writer.PAIMON) {
            table.insertAll(rows);
        }
        else {
            Sql.execute("INSERT INTO %s VALUES %s".formatted(table.name(), rows.stream().map(row -> "(%s, '%s', %s)".formatted(row.toArray())).collect(joining(", "))));
        }
    }

    /**
     * All rows, those that a filter finds, and the hashes that a writer would load.
     */
    private static List<String> read(Table table)
    {
        Optional<Snapshot> snapshot = table.snapshots().latest();
        List<String> result = new ArrayList<>(scan(table, snapshot, TupleDomain.all()));
        table.schema().findField(1).filter(field -> field.type().withNullable(true).equals(ScalarType.STRING)).ifPresent(_ -> {
            TupleDomain<Integer> filter = TupleDomain.withColumnDomains(ImmutableMap.of(1, Domain.multipleValues(VARCHAR, ImmutableList.of(utf8Slice("value 7"), utf8Slice("changed")))));
            scan(table, snapshot, filter).stream().filter(row -> row.contains("|value 7|") || row.contains("|changed|")).forEach(result::add);
        });
        for (IndexManifestEntry entry : table.manifests().readIndexEntries(snapshot.orElseThrow())) {
            if (entry.file().indexType().equals(IndexFileMeta.HASH)) {
                result.add(Arrays.toString(HashIndexFiles.read(table.files(), entry.bucket(), entry.file())));
            }
        }
        return result;
    }

    private static List<String> scan(Table table, Optional<Snapshot> snapshot, TupleDomain<Integer> filter)
    {
        ReadSupport.check(table.files());
        List<DataField> fields = table.schema().fields().stream().filter(field -> StorageTypes.findUnsupported(field.type()).isEmpty()).toList();
        List<List<Object>> rows = new ArrayList<>();
        ReadContext context = ReadContext.onNode(table.files().memory(), table.name());
        Iterators.concat(new TableScan(new ScanFilter(_ -> true, filter), directExecutor(), context.metrics()).plan(new TableScan.Source(table, snapshot)))
                .forEachRemaining(planned -> Pages.drain(planned.task().open(table.files(), RowRequest.uncached(fields, filter), context), page -> rows.addAll(BlockValues.toRows(StorageTypes.of(fields), page))));
        return TextRows.of(rows);
    }

    private static SortedSet<Integer> cuts(byte[] content, Role role, Random random, int count)
    {
        SortedSet<Integer> lengths = new TreeSet<>(ImmutableList.of(0, content.length - 1));
        random.ints(count, 0, content.length).forEach(lengths::add);
        if (role == Role.AVRO || role.name().contains("MANIFEST")) {
            IntStream.range(0, content.length).filter(length -> endsWithSyncMarker(content, length)).forEach(lengths::add);
        }
        return lengths;
    }

    private static boolean endsWithSyncMarker(byte[] content, int length)
    {
        return length >= AVRO_SYNC_BYTES && Arrays.equals(content, length - AVRO_SYNC_BYTES, length, content, content.length - AVRO_SYNC_BYTES, content.length);
    }

    private static Role roleOf(Path file)
    {
        String name = file.getFileName().toString();
        return switch (file.getParent().getFileName().toString()) {
            case "schema" -> Role.SCHEMA;
            case "snapshot" -> Role.SNAPSHOT;
            case "manifest" -> name.startsWith("index-") ? Role.INDEX_MANIFEST : (name.startsWith("manifest-list-") ? Role.MANIFEST_LIST : Role.MANIFEST);
            // Hashes come in fours, and one vector with a single row does not
            case "index" -> file.toFile().length() % Integer.BYTES == 0 ? Role.HASH_INDEX : Role.DELETION_VECTORS;
            default -> name.endsWith(".index") ? Role.FILE_INDEX : Role.valueOf(name.substring(name.lastIndexOf('.') + 1).toUpperCase(ENGLISH));
        };
    }
}
