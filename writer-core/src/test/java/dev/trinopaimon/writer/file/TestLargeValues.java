package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.IntegerType;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Batches must be small before anyone has loaded a column, since a merge or a filter may look at the keys first.
 */
final class TestLargeValues
{
    private static final int VALUE_BYTES = 50_000;
    private static final int LARGE_ROWS = 1000;
    private static final String PADDING = "abcdefghij".repeat(VALUE_BYTES / 10);

    @TempDir
    private Path warehouse;

    private record Shape(String name, DataType type, int smallRows, IntFunction<Object> value) {}

    @Test
    void testBatchesAreBoundedInBytes()
    {
        List<Shape> shapes = ImmutableList.of(
                new Shape("distinct", DataTypes.STRING(), 0, key -> key + PADDING),
                new Shape("repeated", DataTypes.STRING(), 0, key -> key % 2 + PADDING),
                new Shape("nested", DataTypes.ARRAY(DataTypes.STRING()), 0, key -> Collections.nCopies(10, key + PADDING.substring(0, VALUE_BYTES / 10))),
                new Shape("skewed", DataTypes.STRING(), 20_000, key -> key + PADDING));
        for (String format : ImmutableList.of("parquet", "orc", "avro")) {
            for (Shape shape : format.equals("avro") ? shapes.subList(0, 1) : shapes) {
                List<List<Object>> rows = IntStream.range(-shape.smallRows(), LARGE_ROWS).mapToObj(key -> TextRows.row(key, key < 0 ? "" : shape.value().apply(key))).toList();
                OracleTable ours = create("ours_" + format + shape.name(), shape.type(), format);
                PendingWrite.insertPages(ours.open(), Lists.partition(rows, 100)).commit();
                assertSmallBatches(ours);
                // Paimon looks at the size of a page too seldom to notice that the values have grown
                if (shape.smallRows() == 0) {
                    assertSmallBatches(create("paimon_" + format + shape.name(), shape.type(), format).insertAll(rows));
                }
            }
        }
    }

    @Test
    void testRowGroupsAreBoundedInRawBytes()
            throws IOException
    {
        OracleTable table = create("t", DataTypes.STRING(), "parquet");
        List<List<Object>> rows = Lists.transform(IntStream.range(0, 3000).boxed().toList(), key -> TextRows.row(key, key + PADDING));
        PendingWrite write = PendingWrite.insertPages(table.open(), Lists.partition(rows, 100));
        byte[] file = Files.readAllBytes(table.directory().resolve("bucket-0").resolve(getOnlyElement(getOnlyElement(write.changes()).write().added()).fileName()));

        int footerLength = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - footerLength, footerLength));
        assertThat(footer.getRow_groups()).hasSize(2).allMatch(group -> group.getTotal_byte_size() < 132 << 20);
    }

    private OracleTable create(String name, DataType type, String format)
    {
        return new PaimonOracle(warehouse).createTable(name, Schema.newBuilder().column("k", DataTypes.INT()).column("v", type), "file.format=" + format);
    }

    private static void assertSmallBatches(OracleTable oracle)
    {
        Table table = oracle.open();
        ManifestEntry entry = getOnlyElement(SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true));
        FileRead read = FileRead.wholeFile(entry.file(), table.schema().fields(), TupleDomain.all());
        List<Long> largeRows = new ArrayList<>();
        try (PageReader reader = DataFiles.open(table.files(), entry.bucket(), LiveFile.of(entry.file()), read, ReadContext.onNode(table.files().memory(), table.name()))) {
            for (Optional<SourcePage> page = reader.nextPage(); page.isPresent(); page = reader.nextPage()) {
                Block keys = page.orElseThrow().getBlock(0);
                largeRows.add(IntStream.range(0, keys.getPositionCount()).filter(position -> IntegerType.INTEGER.getInt(keys, position) >= 0).count());
            }
        }
        assertThat(largeRows.stream().mapToLong(Long::longValue).sum()).isEqualTo(LARGE_ROWS);
        assertThat(Collections.max(largeRows) * VALUE_BYTES).as(oracle.name()).isLessThan(12 << 20);
    }
}
