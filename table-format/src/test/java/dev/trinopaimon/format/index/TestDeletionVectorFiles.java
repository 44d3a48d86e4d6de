package dev.trinopaimon.format.index;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.PaimonOracle;
import io.trino.spi.TrinoException;
import org.apache.paimon.deletionvectors.Bitmap64DeletionVector;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.fs.local.LocalFileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestDeletionVectorFiles
{
    private static final BucketId BUCKET = new BucketId(BinaryRow.EMPTY, 0);
    // Sparse, dense and run-length parts
    private static final long[] POSITIONS = LongStream.concat(
                    LongStream.of(0, 7, 1 << 20, Integer.MAX_VALUE),
                    LongStream.concat(LongStream.range(70_000, 80_000), new Random(8).longs(9000, 140_000, 190_000)))
            .sorted()
            .distinct()
            .toArray();

    private final Path warehouse;
    private final PaimonOracle oracle;

    TestDeletionVectorFiles(@TempDir Path warehouse)
    {
        this.warehouse = warehouse;
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testPaimonReadsOurVectors()
            throws IOException
    {
        for (boolean wide : ImmutableList.of(false, true)) {
            Table table = oracle.createTable("t" + wide, "v INT", "deletion-vectors.enabled=true", "deletion-vectors.bitmap64=" + wide).open();
            Map<String, long[]> positions = ImmutableMap.of("many", POSITIONS, "none", new long[0], "one", new long[] {3});
            IndexFileMeta file = DeletionVectorFiles.write(table.files(), BUCKET, Maps.transformValues(positions, TestDeletionVectorFiles::vectorOf));
            assertThat(file.deletionVectors()).hasSize(3);
            String location = table.files().dataPaths().indexFile(BUCKET, file).toString();
            for (DeletionVectorMeta meta : file.deletionVectors()) {
                long[] expected = positions.get(meta.dataFileName());
                org.apache.paimon.deletionvectors.DeletionVector read = org.apache.paimon.deletionvectors.DeletionVector.read(
                        LocalFileIO.create(),
                        new org.apache.paimon.table.source.DeletionFile(location, meta.offset(), meta.length(), null));
                assertThat(read).isInstanceOf(wide ? Bitmap64DeletionVector.class : BitmapDeletionVector.class);
                assertThat(read.getCardinality()).isEqualTo(expected.length).isEqualTo(meta.cardinality().orElseThrow());
                assertThat(LongStream.of(expected).allMatch(read::isDeleted)).isTrue();
                assertThat(DeletionVectorFiles.read(table.location(), new DeletionFile(location, file.fileSize(), meta))).isEqualTo(vectorOf(expected));
            }
        }
    }

    @Test
    void testMarksOfAnyRangeOfRows()
    {
        Random random = new Random(1);
        DeletionVector vector = vectorOf(POSITIONS);
        for (int round = 0; round < 2000; round++) {
            if (round == 1000) {
                assertThat(vector.bitmap().runOptimize()).isTrue();
            }
            int count = 1 + random.nextInt(1 << random.nextInt(18));
            long edge = random.nextBoolean() ? random.nextLong(4) << 16 : Longs.asList(70_000, 80_000, 1 << 20, Integer.MAX_VALUE, 1L << 32).get(random.nextInt(5));
            long start = Math.max(0, edge - random.nextInt(count + 1) + random.nextInt(2));
            int offset = random.nextInt(3);
            byte[] expected = new byte[offset + count + 1];
            LongStream.of(POSITIONS).filter(position -> position >= start && position < start + count).forEach(position -> expected[offset + (int) (position - start)] = 1);

            byte[] marks = new byte[expected.length];
            vector.mark(start, count, marks, offset);
            assertThat(Arrays.mismatch(marks, expected)).as("%s rows from %s", count, start).isEqualTo(-1);
        }
    }

    @Test
    void testWeReadPaimonsVectorsAndNoticeDamage()
            throws IOException
    {
        Table table = oracle.createTable("t", "v INT").open();
        for (org.apache.paimon.deletionvectors.DeletionVector vector : ImmutableList.of(new BitmapDeletionVector(), new Bitmap64DeletionVector())) {
            LongStream.of(POSITIONS).forEach(vector::delete);
            DeletionFile file = store(vector);
            assertThat(DeletionVectorFiles.read(table.location(), file)).isEqualTo(vectorOf(POSITIONS));

            Path path = warehouse.resolve("index");
            byte[] content = Files.readAllBytes(path);
            content[content.length / 2] ^= 1;
            Files.write(path, content);
            assertThatThrownBy(() -> DeletionVectorFiles.read(table.location(), file)).isInstanceOf(TrinoException.class).hasMessageContainingAll("test.t", file.location(), "checksum");

            Files.write(path, Arrays.copyOf(content, content.length - 1));
            assertThatThrownBy(() -> DeletionVectorFiles.read(table.location(), file)).isInstanceOf(TrinoException.class).hasMessageContainingAll("test.t", file.location());
        }
    }

    @Test
    void testHugePositionIsRefused()
            throws IOException
    {
        Bitmap64DeletionVector vector = new Bitmap64DeletionVector();
        vector.delete(1L << 32);
        DeletionFile file = store(vector);
        assertThatThrownBy(() -> DeletionVectorFiles.read(oracle.createTable("t", "v INT").open().location(), file)).hasMessageContaining("row positions above 2147483647");
    }

    private DeletionFile store(org.apache.paimon.deletionvectors.DeletionVector vector)
            throws IOException
    {
        Path path = warehouse.resolve("index");
        int length;
        try (DataOutputStream output = new DataOutputStream(Files.newOutputStream(path))) {
            output.write(1);
            length = vector.serializeTo(output);
        }
        return new DeletionFile("file://" + path, Files.size(path), new DeletionVectorMeta("data", 1, length, OptionalLong.empty()));
    }

    private static DeletionVector vectorOf(long[] positions)
    {
        DeletionVector vector = new DeletionVector();
        LongStream.of(positions).forEach(vector::delete);
        return vector;
    }
}
